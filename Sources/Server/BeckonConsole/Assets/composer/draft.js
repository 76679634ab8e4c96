import { APIError, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask } from "../ui/dialog.js";
import { audienceIn } from "./audience.js";
import { Unsaved } from "./unsaved.js";

/** @typedef {import("./composition.js").Holder} Holder */
/** @typedef {import("../lib/types.js").Page} Page */

/** Where a message is kept while it is written: on the server once it is saved, and until then in the browser's tab. */
export class Draft {
  /** Empty until it is first saved. */
  id;
  /** @type {unknown} What to start from. */
  message;
  #revision = 0;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.id = page.id;
    this.unsaved = new Unsaved(page, () => this.id || String(page.query));
  }

  /**
   * @param {Page} page
   * @returns {Promise<Draft>}
   */
  static async open(page) {
    const draft = new Draft(page);
    draft.message = { to: audienceIn(page.query), push: { sound: "default" } };
    if (page.id) {
      const saved = await page.api.get(path`/drafts/${page.id}`);
      draft.message = { name: saved.name || undefined, ...saved.message };
      draft.#revision = saved.revision;
    }
    const unsaved = draft.unsaved.read();
    if (unsaved) [draft.message, draft.#revision] = [unsaved.message, unsaved.revision];
    return draft;
  }

  /** @type {(message: Holder) => void} */
  keep = (message) => this.unsaved.keep({ message, revision: this.#revision });

  /**
   * @param {Holder} message
   * @returns {Promise<boolean>} False if somebody else has changed the draft, and the user does not want a copy.
   */
  async save(message) {
    const { api, href, signal } = this.#page;
    const body = { name: message.name ?? "", message: structuredClone(message) };
    const create = () => api.send("POST", "/drafts", body);
    let saved;
    try {
      saved = await (this.id
        ? api.send("PUT", path`/drafts/${this.id}`, { ...body, revision: this.#revision })
        : create());
    } catch (error) {
      if (!(error instanceof APIError && [404, 409].includes(error.status))) throw error;
      const copy = await ask(
        "Somebody else has changed this draft",
        { label: "Save mine as a copy", action: create },
        h("p", {}, "It was saved, sent or deleted after you opened it. What you wrote is still here."),
      );
      if (!copy) return false;
      saved = copy.value;
    }
    this.unsaved.discard();
    [this.id, this.#revision] = [saved.id, saved.revision];
    // The user may have typed on while it was saved.
    if (JSON.stringify(message) !== JSON.stringify(body.message)) this.keep(message);
    if (!signal.aborted) history.replaceState(null, "", href("compose", this.id));
    return true;
  }

  /** @returns {Promise<string | null>} What somebody else has done to it since it was opened, if anything. */
  async interference() {
    if (!this.id) return null;
    try {
      const { revision, updated_by: name } = await this.#page.api.get(path`/drafts/${this.id}`);
      return revision === this.#revision ? null : `${name} has changed this draft since you opened it.`;
    } catch (error) {
      if (error instanceof APIError && error.status === 404)
        return "Somebody has sent or deleted this draft since you opened it.";
      throw error;
    }
  }

  /** @returns {Promise<void>} After sending. A draft that outlives its message does no harm, so this cannot fail. */
  async remove() {
    this.unsaved.discard();
    if (!this.id || (await this.interference().catch(() => true))) return;
    await this.#page.api.send("DELETE", path`/drafts/${this.id}`).catch(() => {});
  }
}
