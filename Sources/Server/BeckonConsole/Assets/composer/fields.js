import { unitOf, units, wallClock } from "../lib/clock.js";
import { fill, h } from "../lib/dom.js";
import { languageName } from "../lib/format.js";
import { button, check, field, input, select } from "../ui/controls.js";
import { isObject } from "./composition.js";
import { pickImage } from "./images.js";

/** @typedef {import("./composition.js").Composition} Composition */
/** @typedef {import("./composition.js").Holder} Holder */
/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("./editable.js").Editable} Editable */
/** @typedef {Fields<Editable>} AnyFields */

/**
 * Makes the controls for one object within a message, or whatever else is edited. Each knows its path, to which the
 * server's refusals point.
 * @template {Editable} [Whole=Composition]
 */
export class Fields {
  /**
   * @param {Page} page
   * @param {Whole} composition
   * @param {Holder} holder
   * @param {string} [path]
   */
  constructor(page, composition, holder, path = "") {
    this.page = page;
    this.composition = composition;
    this.holder = holder;
    this.path = path;
  }

  /** @type {(key: string) => string} */
  pathOf = (key) => (this.path ? `${this.path}.${key}` : key);

  /** @type {(key: string, value: unknown) => void} */
  set = (key, value) => this.composition.set(this.holder, key, value);

  /** @type {(key: string) => Fields<Whole>} For a member, which is made if need be. */
  within = (key) => {
    if (!isObject(this.holder[key])) this.holder[key] = {};
    return new Fields(this.page, this.composition, this.holder[key], this.pathOf(key));
  };

  /** @type {(key: string) => Fields<Whole>[]} For each element of a member. */
  each = (key) =>
    (Array.isArray(this.holder[key]) ? this.holder[key] : []).map(
      (/** @type {Holder} */ item, /** @type {number} */ index) =>
        new Fields(this.page, this.composition, item, `${this.pathOf(key)}[${index}]`),
    );

  /**
   * A text, with its languages side by side.
   * @this {Fields<Composition>}
   * @param {string} label
   * @param {string} key
   * @param {{rows?: number, hint?: Child, isImage?: boolean, isLiteral?: boolean}} options
   * @returns {HTMLElement}
   */
  text(label, key, { rows, hint, isImage, isLiteral } = {}) {
    const { languages, text, setText } = this.composition;
    return h(
      "div",
      { class: "translations" },
      languages.map((language, index) => {
        const attributes = {
          value: text(this.holder, key, language),
          lang: language,
          dir: "auto",
          "data-template": !isLiteral,
          placeholder: index > 0 && `As in ${languageName(languages[0])}`,
        };
        const control = rows ? h("textarea", { ...attributes, rows }) : input(attributes);
        control.addEventListener("input", () => setText(this.holder, key, language, control.value));
        const choose = async () => {
          const url = await pickImage(this.page);
          if (url) setText(this.holder, key, language, (control.value = url));
        };
        const name = languages.length > 1 ? `${label} (${languageName(language)})` : label;
        return field(name, control, {
          path: `${this.pathOf(key)}.${language}`,
          hint: index === 0 && hint,
          beside: isImage && button("", choose, { icon: "image", label: `Upload or choose: ${name}` }),
        });
      }),
    );
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {{hint?: Child, read?: (text: string) => unknown, shown?: string, type?: string, list?: string}} options
   * @returns {HTMLElement}
   */
  string(label, key, { hint, read = (text) => text, shown = this.holder[key] ?? "", type = "text", list } = {}) {
    const control = input({ type, list, value: shown, oninput: () => this.set(key, read(control.value)) });
    return field(label, control, { hint, path: this.pathOf(key) });
  }

  /** @type {(label: string, key: string, usual?: number | string, hint?: Child) => HTMLElement} */
  number = (label, key, usual, hint) => {
    const control = input({ type: "number", step: "any", value: this.holder[key], placeholder: usual });
    control.addEventListener("input", () => this.set(key, control.value === "" ? undefined : control.valueAsNumber));
    return field(label, control, { hint, path: this.pathOf(key) });
  };

  /**
   * @param {string} label
   * @param {string} key
   * @param {Record<string, string>} options The first is what the server assumes.
   * @param {(value: string) => void} [reshape] For a choice that calls for other fields.
   * @returns {HTMLElement}
   */
  choice(label, key, options, reshape) {
    const control = select(options, this.holder[key] ?? Object.keys(options)[0], { "data-focus": this.pathOf(key) });
    control.addEventListener("change", () => {
      this.set(key, control.value);
      reshape?.(control.value);
      if (reshape) this.composition.restructured();
    });
    return field(label, control, { path: this.pathOf(key) });
  }

  /**
   * @param {string} label
   * @param {string} key
   * @param {{hint?: Child, usual?: boolean, reshape?: (isOn: boolean) => void}} options
   * @returns {HTMLElement}
   */
  flag(label, key, { hint, usual = false, reshape } = {}) {
    /** @type {(event: {target: HTMLInputElement}) => void} */
    const onchange = ({ target }) => {
      this.set(key, target.checked === usual ? undefined : target.checked);
      reshape?.(target.checked);
      if (reshape) this.composition.restructured();
    };
    const path = this.pathOf(key);
    return check(label, { checked: this.holder[key] ?? usual, onchange, "data-focus": path }, { hint, path });
  }

  /** @type {(label: string, key: string, hint?: Child) => HTMLElement} Broken JSON is kept, as text. */
  json = (label, key, hint) => {
    const stored = this.holder[key];
    const value = typeof stored === "object" ? JSON.stringify(stored, null, 2) : stored;
    const control = h("textarea", { class: "mono", rows: 3, spellcheck: "false", value, placeholder: '{"order": 7}' });
    control.addEventListener("input", () => this.set(key, parsed(control.value.trim())));
    return field(label, control, { hint, path: this.pathOf(key) });
  };

  /** @type {(label: string, key: string, hint?: Child) => HTMLElement} In the user's own time zone. */
  time = (label, key, hint) => {
    const control = input({ type: "datetime-local", value: wallClock(new Date(this.holder[key])) });
    control.addEventListener("input", () => this.set(key, new Date(control.value).toJSON() ?? undefined));
    return field(label, control, { hint, path: this.pathOf(key) });
  };

  /**
   * A number of seconds, in a unit of the user's choice.
   * @param {string} label
   * @param {string} key
   * @param {{hint?: Child, usual?: number}} options `usual` is what the server assumes.
   * @returns {HTMLElement}
   */
  duration(label, key, { hint, usual } = {}) {
    const seconds = this.holder[key] ?? usual;
    const [, length] = unitOf(seconds || units.hour);
    const amount = input({ type: "number", step: "any", min: 0, value: seconds && seconds / length });
    const names = Object.entries(units).map(([name, size]) => [size, `${name}s`]);
    const unit = select(Object.fromEntries(names), String(length), { "aria-label": `${label}: unit` });
    const element = field(label, amount, { hint, path: this.pathOf(key), beside: unit });
    element.addEventListener("input", () =>
      this.set(key, amount.value === "" ? undefined : Math.round(amount.valueAsNumber * Number(unit.value))),
    );
    return element;
  }

  /**
   * `expires_in` or `expires_at`.
   * @param {string} usual What holds without either.
   * @returns {HTMLElement}
   */
  expiry(usual) {
    const { expires_in: seconds, expires_at: time } = this.holder;
    /** @type {[string, string][]} */
    const spans = [
      ["3600", "After an hour"],
      ["86400", "After a day"],
      ["604800", "After a week"],
    ];
    const isOdd = seconds !== undefined && !spans.some(([span]) => span === String(seconds));
    const control = select(
      [["", usual], ...spans, ["in", "After some seconds…"], ["at", "At a time…"]],
      time ? "at" : isOdd ? "in" : String(seconds ?? ""),
    );
    const detail = h("div");
    const draw = () => {
      fill(
        detail,
        control.value === "at" && this.time("Time of expiry", "expires_at"),
        control.value === "in" && this.number("Seconds until expiry", "expires_in"),
      );
    };
    control.addEventListener("change", () => {
      this.set("expires_at", undefined);
      this.set("expires_in", Number(control.value) || undefined);
      draw();
    });
    draw();
    return h("div", { class: "columns" }, field("Expires", control), detail);
  }

  /**
   * Fields that few messages need. It stays as the user left it when the composer is drawn again.
   * @param {string} title
   * @param {...Child} children
   * @returns {HTMLElement}
   */
  more(title, ...children) {
    const element = h(
      "details",
      { open: opened.has(this.holder) },
      h("summary", {}, title),
      h("div", { class: "stack" }, ...children),
    );
    element.addEventListener("toggle", () => (element.open ? opened.add(this.holder) : opened.delete(this.holder)));
    return element;
  }
}

/**
 * @param {HTMLElement} element A field that must not be left empty.
 * @returns {HTMLElement}
 */
export function required(element) {
  element.querySelector("input, select")?.setAttribute("required", "");
  return element;
}

/** @type {WeakSet<Holder>} */
const opened = new WeakSet();

/**
 * @param {string} text
 * @returns {unknown} What the text spells in JSON, or else the text.
 */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * @param {unknown} within
 * @returns {string} An id that no button in it has.
 */
export function freeButtonID(within) {
  const taken = JSON.stringify(within);
  let number = 1;
  while (taken.includes(`"id":"button_${number}"`)) number += 1;
  return `button_${number}`;
}
