/** @typedef {Record<string, any>} Holder An object within what is edited. */

/** What `Fields` change. It fires `change` on every edit, and `restructure` when its fields must be drawn again. */
export class Editable extends EventTarget {
  /** @type {(holder: Holder, key: string, value: unknown) => void} An empty value removes the member. */
  set = (holder, key, value) => {
    if (value === "" || value === undefined) delete holder[key];
    else holder[key] = value;
    this.changed();
  };

  /** @type {() => void} */
  changed = () => void this.dispatchEvent(new Event("change"));

  /** @type {() => void} After a change that calls for other fields. */
  restructured = () => {
    this.dispatchEvent(new Event("restructure"));
    this.changed();
  };
}

/** @type {(holder: Holder, keys: string[]) => Holder} Those of the members that have a value. */
export const pick = (holder, keys) =>
  Object.fromEntries(keys.filter((key) => (holder[key] ?? null) !== null).map((key) => [key, holder[key]]));

/** @type {(message: Holder) => Holder} What a message says, without whom it is for and when. */
export const contentOf = (message) => pick(message, ["default_language", "data", "push", "inbox", "in_app"]);
