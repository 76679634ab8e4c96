import { reload } from "../lib/router.js";
import { button } from "../ui/controls.js";
import { notice } from "../ui/states.js";

/** Work that the server does not have yet. The browser's tab keeps it through a reload, or a look at another page. */
export class Unsaved {
  #page;
  #name;

  /**
   * @param {import("../lib/types.js").Page} page
   * @param {() => string} name Tells it from the user's other work in this app.
   */
  constructor(page, name) {
    this.#page = page;
    this.#name = name;
    addEventListener("beforeunload", (event) => this.exists && event.preventDefault(), { signal: page.signal });
  }

  /** @returns {string} */
  get #key() {
    return ["beckon.unsaved", this.#page.user.id, this.#page.app.id, this.#name()].join(" ");
  }

  /** @returns {boolean} */
  get exists() {
    return sessionStorage.getItem(this.#key) !== null;
  }

  /** @type {() => any} */
  read = () => JSON.parse(sessionStorage.getItem(this.#key) ?? "null");

  /** @type {(work: object) => void} */
  keep = (work) => sessionStorage.setItem(this.#key, JSON.stringify(work));

  /** @type {() => void} */
  discard = () => sessionStorage.removeItem(this.#key);

  /** @returns {HTMLElement | false} For a page that opens with such work. */
  notice() {
    const startOver = () => {
      this.discard();
      reload();
    };
    return (
      this.exists &&
      notice(
        "accent",
        "This is what you were writing, and had not saved.",
        button("Discard it", startOver, { kind: "small" }),
      )
    );
  }
}
