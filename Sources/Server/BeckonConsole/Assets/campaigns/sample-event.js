import { isObject } from "../composer/composition.js";
import { parsed } from "../composer/fields.js";
import { fill, h } from "../lib/dom.js";
import { whenChanged } from "../lib/timing.js";
import { field, input } from "../ui/controls.js";
import { card } from "../ui/layout.js";

/** @typedef {import("../composer/editable.js").Holder} Holder */
/** @typedef {import("./plan.js").Plan} Plan */

/**
 * @param {Holder} message
 * @returns {Record<string, string>} For each of the event's properties that it uses, a value that suits its filter.
 */
function guesses(message) {
  /** @type {Record<string, string>} */
  const found = {};
  for (const [placeholder] of JSON.stringify(message).matchAll(/\{\{.*?\}\}/g)) {
    for (const [, isCode, name, filter] of placeholder.matchAll(
      /(currency:\s*)?(?<![\w.])event\.([^\s|}\\]+)(?=\s*(?:\|\s*(\w+))?)/g,
    )) {
      if (isCode) found[name] = "EUR";
      else if (filter === "number" || filter === "currency") found[name] = "1234.5";
      else if (filter === "date" || filter === "time") found[name] = `${new Date().toJSON().slice(0, 10)}T18:30:00Z`;
      else found[name] ??= `[${name}]`;
    }
  }
  return found;
}

/**
 * @param {Holder} message
 * @param {Record<string, string>} [samples] What the user typed, by property.
 * @returns {Holder} The properties of an event to preview and test the message with.
 */
export function sampleEvent(message, samples = {}) {
  /** @type {Holder} */
  const event = Object.create(null);
  for (const [name, guess] of Object.entries(guesses(message))) {
    const parts = name.split(".");
    let holder = event;
    for (const part of parts.slice(0, -1))
      holder = isObject(holder[part]) ? holder[part] : (holder[part] = Object.create(null));
    holder[parts[parts.length - 1]] = parsed(samples[name] ?? guess);
  }
  return event;
}

/**
 * A field for each property that the message uses.
 * @param {Plan} plan
 * @param {import("../composer/composition.js").Composition} composition
 * @returns {HTMLElement}
 */
export function sampleEventCard(plan, composition) {
  const fields = h("div", { class: "columns" });
  const element = card(
    "Sample event",
    { hint: "For the preview and tests. People get their own event’s values." },
    fields,
  );
  const draw = whenChanged((/** @type {Record<string, string>} */ values) => {
    element.hidden = Object.keys(values).length === 0;
    fill(
      fields,
      Object.entries(values).map(([name, guess]) => {
        const control = input({ value: plan.samples[name] ?? guess });
        control.addEventListener("input", () => composition.set(plan.samples, name, control.value));
        return field(name, control, { path: `event.${name}` });
      }),
    );
  });
  composition.addEventListener("change", () => draw(guesses(composition.message)));
  draw(guesses(composition.message));
  return element;
}
