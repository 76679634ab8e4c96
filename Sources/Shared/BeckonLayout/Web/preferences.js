import { post } from "./bridge.js";
import { button, element, icon, objects, write } from "./dom.js";
import { writeNotice, writeText } from "./inbox-parts.js";
import { applyTheme } from "./theme.js";
import { word } from "./words.js";

/** @typedef {import("./types.js").Topic} Topic */

/**
 * By state: what the host calls its notice, what the page does, and an icon.
 * @type {Record<string, [string, import("./words.js").Key, import("./dom.js").IconName]>}
 */
const NOTICES = {
  ready: ["empty", "topics_empty", "bell"],
  loading: ["loading", "loading", "spinner"],
  offline: ["offline", "topics_offline", "offline"],
  locked: ["locked", "topics_locked", "lock"],
  disabled: ["disabled", "topics_disabled", "bell"],
};

/** One topic. The whole row is its switch. */
class TopicRow {
  /** @param {string} name */
  constructor(name) {
    this.title = element("span", { class: "topic-title", id: `title-${name}` });
    this.description = element("span", { class: "topic-description", id: `description-${name}` });
    const texts = element("span", { class: "topic-texts" }, this.title, this.description);
    this.button = button("topic", () => this.flip(name), texts, element("span", { class: "switch" }));
    this.button.setAttribute("role", "switch");
    this.button.setAttribute("aria-labelledby", this.title.id);
    this.button.setAttribute("aria-describedby", this.description.id);
    this.node = element("li", {}, this.button);
  }

  /** @param {Topic} topic */
  update(topic) {
    writeText(this.title, topic.title, topic);
    writeText(this.description, topic.description, topic);
    this.button.setAttribute("aria-checked", String(topic.on === true));
  }

  /** @param {string} name */
  flip(name) {
    const on = this.button.getAttribute("aria-checked") !== "true";
    this.button.setAttribute("aria-checked", String(on));
    post({ event: "choose", name, on });
  }
}

/** The app's topics, each with a switch. Rows are changed in place, so that the reader's focus stays. */
export class PreferencesView {
  constructor() {
    /** @type {Map<string, TopicRow>} */
    this.rows = new Map();
    this.title = element("h1");
    this.header = element("header", {}, this.title);
    this.blockedText = element("p");
    this.settings = button("action", () => post({ event: "settings" }));
    this.blocked = element("div", { class: "blocked" }, icon("bell"), this.blockedText, this.settings);
    this.notice = element("div", { class: "notice", role: "status" });
    this.retry = button("more", () => post({ event: "refresh" }));
    this.list = element("ul", { role: "list" });
    const parts = [this.header, this.blocked, this.notice, this.retry, this.list];
    this.node = element("main", { class: "preferences" }, element("div", { class: "list scroller" }, ...parts));
    document.body.append(this.node);
  }

  /** @param {import("./types.js").PreferencesMessage} message */
  update({ topics, state = "ready", blocked, theme, strings }) {
    /** @type {(name: string, key: import("./words.js").Key) => string} */
    const say = (name, key) => (typeof strings?.[name] === "string" ? strings[name] : word(key));
    const items = objects(topics).filter(({ name }) => typeof name === "string");
    const isEmpty = items.length === 0;
    const [name, key, symbol] = NOTICES[Object.keys(NOTICES).includes(state) ? state : "ready"];

    applyTheme(this.node, theme);
    write(this.title, say("title", "topics_title"));
    this.header.hidden = this.title.textContent === "";
    write(this.blockedText, say("blocked", "blocked"));
    write(this.settings, say("open_settings", "open_settings"));
    this.blocked.hidden = blocked !== true;
    writeNotice(this.notice, isEmpty || state === "offline" ? say(name, key) : "", symbol, isEmpty);
    write(this.retry, say("refresh", "refresh"));
    this.retry.hidden = !isEmpty || state !== "offline";
    this.arrange(items);
  }

  remove() {
    this.node.remove();
  }

  /** @param {Topic[]} topics */
  arrange(topics) {
    const before = this.rows;
    this.rows = new Map();
    for (const topic of topics) {
      const row = before.get(topic.name) ?? new TopicRow(topic.name);
      row.update(topic);
      this.rows.set(topic.name, row);
    }
    for (const [name, row] of before) if (!this.rows.has(name)) row.node.remove();
    [...this.rows.values()].forEach(({ node }, place) => {
      if (this.list.children[place] !== node) this.list.insertBefore(node, this.list.children[place] ?? null);
    });
  }
}
