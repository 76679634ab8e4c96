import { APIError, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, check, field, input } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { notice } from "../ui/states.js";

/** @typedef {import("../ui/topics.js").Topic} Topic */
/** @typedef {import("../ui/topics.js").Text} Text */
/** @typedef {{language: string, title: string, description: string}} Wording */

/**
 * @param {Topic} topic
 * @returns {Wording[]} The default language comes first.
 */
function wordingsOf({ title, description, default_language: given }) {
  const named = [title, description].flatMap((text) => (typeof text === "string" ? [] : Object.keys(text ?? {})));
  const wanted = given ?? "en";
  const first = named.includes(wanted) ? wanted : (named.find((tag) => tag.startsWith(wanted)) ?? named[0] ?? wanted);
  /** @type {(text: Text | null, language: string) => string} */
  const part = (text, language) =>
    typeof text === "string" ? (language === first ? text : "") : (text?.[language] ?? "");
  return [...new Set([first, ...named])].map((language) => ({
    language,
    title: part(title, language),
    description: part(description, language),
  }));
}

/** A topic's texts, a group of fields for each language. */
class Wordings {
  /** @type {Set<Record<keyof Wording, HTMLInputElement>>} */
  #groups = new Set();
  #list = h("div", { class: "stack" });
  #add = button("Add a language", () => this.#append({ language: "", title: "", description: "" }).focus(), {
    icon: "add",
    kind: "quiet small",
  });

  element = h("div", { class: "stack" }, this.#list, h("div", {}, this.#add));

  /** @param {Wording[]} wordings */
  constructor(wordings) {
    for (const wording of wordings) this.#append(wording);
  }

  /** @returns {{title: Text, description: Text | null, default_language: string}} As the API takes them. */
  read() {
    const groups = [...this.#groups];
    const languages = groups.map(({ language }) => language.value.trim());
    const twice = languages.find((tag, index) => languages.indexOf(tag) !== index);
    if (twice) throw new Error(`The language ${twice} is there twice.`);
    /** @type {(part: "title" | "description") => Record<string, string>} */
    const text = (part) => {
      // So that a refusal shows beside the right language.
      groups.forEach((group, index) =>
        group[part].closest(".field")?.setAttribute("data-field", `${part}.${languages[index]}`),
      );
      const pairs = groups.map((group, index) => [languages[index], group[part].value.trim()]);
      return Object.fromEntries(pairs.filter(([, value]) => value));
    };
    const description = text("description");
    return {
      title: text("title"),
      description: Object.keys(description).length > 0 ? description : null,
      default_language: languages[0],
    };
  }

  /**
   * @param {Wording} wording
   * @returns {HTMLInputElement} Its first control.
   */
  #append({ language, title, description }) {
    const isDefault = this.#groups.size === 0;
    const group = {
      language: input({ value: language, required: true, pattern: "[A-Za-z]{2,3}([\\-_][A-Za-z0-9]{1,8})*" }),
      title: input({ value: title, required: isDefault, dir: "auto" }),
      description: input({ value: description, dir: "auto" }),
    };
    const remove = () => {
      this.#groups.delete(group);
      element.remove();
      this.#add.focus();
    };
    const element = h(
      "div",
      { class: "card stack", role: "group", "aria-label": isDefault ? "Default texts" : "Translation" },
      field(isDefault ? "Default language" : "Language", group.language, {
        hint: isDefault ? "For everybody whose own language is missing." : "A tag such as de, pt-BR or zh-Hant.",
        beside: !isDefault && button("Remove", remove, { kind: "quiet small" }),
      }),
      field("Title", group.title),
      field("Description", group.description),
    );
    this.#groups.add(group);
    this.#list.append(element);
    return group.language;
  }
}

/**
 * Saving under a name that is taken would overwrite that topic.
 * @param {import("../lib/api.js").API} api
 * @param {string} name
 * @returns {Promise<void>}
 */
async function requireUnused(api, name) {
  try {
    await api.get(path`/topics/${name}`);
  } catch (error) {
    if (error instanceof APIError && error.status === 404) return;
    throw error;
  }
  throw new Error(`There is a topic named ${name} already.`);
}

/**
 * @param {import("../lib/api.js").API} api
 * @param {Topic} [topic] Without one, it makes a new topic.
 * @returns {Promise<boolean>} Whether it was saved.
 */
export async function editTopic(api, topic) {
  const wordings = new Wordings(topic ? wordingsOf(topic) : [{ language: "en", title: "", description: "" }]);
  const warning = h("div", { role: "status" });
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const warn = ({ target: { checked } }) => {
    const text = `Everybody who has not chosen will have it turned ${checked ? "off" : "on, without having opted in"}.`;
    warning.replaceChildren(topic && checked !== topic.marketing ? notice("warning", text) : "");
  };
  /** @type {(values: Record<string, any>) => Promise<unknown>} */
  const save = async ({ name = topic?.name, marketing, position }) => {
    const body = { ...wordings.read(), marketing, position };
    if (!topic) await requireUnused(api, name);
    return api.send("PUT", path`/topics/${name}`, body);
  };
  const saved = await ask(
    topic ? `Edit ${topic.name}` : "New topic",
    { label: topic ? "Save" : "Create topic", action: save },
    !topic &&
      field("Name", input({ name: "name", required: true, maxlength: 64, pattern: "[A-Za-z0-9_\\-]+" }), {
        hint: "What code calls it, such as weekly_offers: letters, digits, _ and -. It cannot be changed.",
      }),
    wordings.element,
    check(
      "Marketing",
      { name: "marketing", checked: topic?.marketing ?? true, onchange: warn },
      { hint: "Off until a person opts in. Any other topic is on until they opt out." },
    ),
    topic && warning,
    topic &&
      field("Position", input({ type: "number", name: "position", min: 0, value: topic.position }), {
        hint: "People see lower numbers first.",
      }),
  );
  return Boolean(saved);
}
