import { post } from "./bridge.js";
import { button, element, icon, write } from "./dom.js";
import { writeNotice } from "./inbox-parts.js";
import { InboxRow } from "./inbox-row.js";

/**
 * @typedef {import("./types.js").InboxItem} InboxItem
 * @typedef {import("./inbox-parts.js").Context} Context
 */

/** How far the list must be pulled down to refresh it, in points. */
const PULL = 110;
/** @type {Record<string, [import("./words.js").Key, import("./dom.js").IconName]>} */
const NOTICES = {
  ready: ["empty", "tray"],
  loading: ["loading", "spinner"],
  offline: ["offline", "offline"],
  locked: ["locked", "lock"],
  disabled: ["disabled", "tray"],
};

/** The inbox's rows. They are changed in place, so that the reader's scroll position and focus stay. */
export class InboxList {
  /** @param {(id: string) => void} open */
  constructor(open) {
    this.open = open;
    /** @type {Map<string, InboxRow>} */
    this.rows = new Map();
    /** @type {InboxRow | null} */
    this.revealed = null;
    /** @type {string | undefined} The last row, when more were last asked for. */
    this.askedAfter = undefined;
    this.title = element("h1");
    this.refresh = button("tool refresh", () => post({ event: "refresh" }), icon("refresh"));
    this.notice = element("div", { class: "notice", role: "status" });
    this.list = element("ul", { role: "list" });
    this.more = button("more", () => post({ event: "more" }));
    const header = element("header", {}, this.title, this.refresh);
    this.node = element("div", { class: "list scroller", tabindex: "-1" }, header, this.notice, this.list, this.more);
    this.node.addEventListener("scroll", () => this.askForMoreNearTheEnd(), { passive: true });
    this.refreshOnPull();
  }

  /**
   * @param {InboxItem[]} items
   * @param {string} state
   * @param {boolean} hasMore
   * @param {Context} context
   */
  update(items, state, hasMore, context) {
    const ids = new Set(items.map(({ id }) => id));
    const kept = [...this.rows].filter(([id]) => ids.has(id)).map(([, row]) => row);
    const { scrollTop } = this.node;
    // Safari has no scroll anchoring. At the very top, new messages should come into view.
    const anchor = scrollTop > 0 ? kept.find(({ node }) => node.offsetTop + node.offsetHeight > scrollTop) : undefined;
    const anchorTop = anchor?.node.offsetTop ?? 0;
    const focused = [...this.rows.values()].findIndex(({ node }) => node.contains(document.activeElement));
    const wasOnMore = document.activeElement === this.more;
    const countBefore = this.rows.size;

    write(this.title, context.say("title"));
    this.title.hidden = context.say("title") === "";
    this.refresh.setAttribute("aria-label", context.say("refresh"));
    this.refresh.hidden = state === "disabled";
    this.refresh.classList.toggle("busy", state === "loading" && items.length > 0);
    write(this.more, context.say("more"));
    this.more.hidden = !hasMore || items.length === 0;
    this.showNotice(state, items.length === 0, context);
    this.arrange(items, ids, context);

    const shift = (anchor?.node.offsetTop ?? 0) - anchorTop;
    if (shift !== 0) this.node.scrollTop = scrollTop + shift;
    if (focused >= 0 && !this.list.contains(document.activeElement)) this.focus(focused);
    if (wasOnMore && this.rows.size > countBefore) this.focus(countBefore);
    this.askForMoreNearTheEnd();
  }

  /** @param {number} place That of a row. If the list has become shorter, the last row takes the focus. */
  focus(place) {
    const rows = [...this.rows.values()];
    (rows[Math.min(place, rows.length - 1)]?.button ?? this.node).focus({ preventScroll: true });
  }

  /**
   * @param {InboxItem[]} items
   * @param {Set<string>} ids
   * @param {Context} context
   */
  arrange(items, ids, context) {
    const before = this.rows;
    for (const [id, row] of before) if (!ids.has(id)) row.node.remove();
    this.rows = new Map();
    let following = this.list.firstElementChild;
    for (const item of items) {
      if (this.rows.has(item.id)) continue;
      const row = before.get(item.id) ?? this.makeRow(item.id);
      this.rows.set(item.id, row);
      row.update(item, context);
      if (row.node === following) following = following.nextElementSibling;
      else this.list.insertBefore(row.node, following);
    }
    const hasIcons = items.some((item) => item.icon_url);
    this.list.classList.toggle("with-icons", hasIcons);
  }

  /**
   * @param {string} id
   * @returns {InboxRow}
   */
  makeRow(id) {
    /** @param {InboxRow | null} row */
    const reveal = (row) => {
      if (this.revealed !== row) this.revealed?.reveal(false);
      this.revealed = row;
    };
    const open = () => {
      reveal(null);
      this.open(id);
    };
    return new InboxRow(id, { open, reveal });
  }

  /**
   * @param {string} state
   * @param {boolean} isEmpty
   * @param {Context} context
   */
  showNotice(state, isEmpty, { say }) {
    const [key, symbol] = NOTICES[Object.keys(NOTICES).includes(state) ? state : "ready"];
    const text = isEmpty || (key !== "empty" && key !== "loading") ? say(key) : "";
    writeNotice(this.notice, text, symbol, isEmpty);
  }

  /** Asks once for each end of the list, so that a failure does not loop. The button asks again. */
  askForMoreNearTheEnd() {
    const { scrollTop, scrollHeight, clientHeight } = this.node;
    if (this.more.hidden || scrollHeight - scrollTop > 2 * clientHeight) return;
    const last = [...this.rows.keys()].pop();
    if (last === this.askedAfter) return;
    this.askedAfter = last;
    post({ event: "more" });
  }

  refreshOnPull() {
    let start = Infinity;
    /** @param {TouchEvent} event */
    const begin = (event) => (start = this.node.scrollTop <= 0 ? event.changedTouches[0].clientY : Infinity);
    this.node.addEventListener("touchstart", begin, { passive: true });
    this.node.addEventListener("touchend", (event) => {
      if (event.changedTouches[0].clientY - start > PULL && !this.refresh.hidden) post({ event: "refresh" });
    });
  }
}
