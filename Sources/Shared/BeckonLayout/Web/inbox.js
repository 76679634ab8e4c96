import { post } from "./bridge.js";
import { element, objects } from "./dom.js";
import { environment } from "./environment.js";
import { InboxDetail } from "./inbox-detail.js";
import { InboxList } from "./inbox-list.js";
import { applyTheme } from "./theme.js";
import { word } from "./words.js";

/** @typedef {import("./types.js").InboxMessage} InboxMessage */

/** The inbox: the list, and above it the message that is open. */
export class InboxView {
  constructor() {
    this.list = new InboxList((id) => {
      post({ event: "open", id });
      this.open(id);
    });
    /** @type {InboxDetail | null} */
    this.detail = null;
    /** @type {import("./types.js").InboxItem[]} */
    this.items = [];
    /** @type {import("./inbox-parts.js").Context} */
    this.context = { images: {}, say: word };
    /** @type {string | null} What the host last had open. A tap takes effect before the host confirms it. */
    this.askedOpen = null;
    /** Where the open message stands in the list. */
    this.place = 0;
    this.node = element("main", { class: "inbox" }, this.list.node);
    this.node.addEventListener("keydown", ({ key }) => key === "Escape" && this.detail && this.back());
    document.body.append(this.node);
  }

  /** @param {InboxMessage} message */
  update({ messages, state, has_more: hasMore, open, images, theme, strings }) {
    this.items = objects(messages).filter(({ id }) => typeof id === "string");
    this.context = { images, say: (key) => (typeof strings?.[key] === "string" ? strings[key] : word(key)) };
    applyTheme(this.node, theme);
    this.list.update(this.items, state ?? "ready", hasMore === true, this.context);

    // A message that the host opens may reach the list only later.
    const asked = this.items.find(({ id }) => id === open)?.id ?? null;
    this.open(asked === this.askedOpen ? this.detail?.id ?? null : asked);
    this.askedOpen = asked;
  }

  remove() {
    this.node.remove();
  }

  back() {
    post({ event: "back" });
    this.open(null);
  }

  /** @param {string | null} id */
  open(id) {
    const before = this.detail;
    const place = this.items.findIndex((item) => item.id === id);
    if (before?.id !== id || place < 0) {
      before?.node.remove();
      this.detail = id !== null && place >= 0 ? new InboxDetail(id, () => this.back()) : null;
      if (this.detail) this.node.append(this.detail.node);
      this.node.classList.toggle("opened", this.detail !== null);
    }
    if (this.detail) {
      this.place = place;
      this.detail.update(this.items[place], this.context);
    }
    if (this.detail === before || environment.isPreview) return;
    if (this.detail) this.detail.focus();
    else this.list.focus(this.place);
  }
}
