import { fill, h } from "../lib/dom.js";
import { count, number, people, percent, prose } from "../lib/format.js";
import { card } from "../ui/layout.js";
import { personLines } from "../ui/people.js";
import { loading } from "../ui/states.js";
import { describe } from "../ui/toast.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("../lib/types.js").Person} Person */
/** @typedef {{people: number, devices: number, reachable: number, counted: number, sample: Person[]}} Size */

/** Shows how many people a rule holds for, and some of them. */
export class SizeCard {
  #status = h("div", { class: "segment-size", role: "status" }, loading("Counting…"));
  #sample = h("div", { class: "stack" });
  /** @type {(() => Promise<Size>) | null} The newest request. */
  #wanted = null;
  #isCounting = false;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.element = card("Who is in it", {}, this.#status, this.#sample);
  }

  /**
   * A count can take seconds and cannot be called off, so one runs at a time, and then only the newest.
   * @param {() => Promise<Size>} request
   * @param {(error: unknown) => void} [onFailure]
   * @returns {Promise<void>}
   */
  async count(request, onFailure) {
    this.#wanted = request;
    this.element.setAttribute("aria-busy", "true");
    if (this.#isCounting) return;
    this.#isCounting = true;
    while (this.#wanted !== null && !this.#page.signal.aborted) {
      /** @type {() => Promise<Size>} */
      const asked = this.#wanted;
      try {
        const size = await asked();
        if (asked === this.#wanted) this.#show(size);
      } catch (error) {
        if (asked !== this.#wanted) continue;
        this.say(`This could not be counted. ${describe(error)}`);
        onFailure?.(error);
      }
    }
    this.#isCounting = false;
  }

  /**
   * Takes the place of the count, and of any that is under way.
   * @param {string} text
   * @returns {void}
   */
  say(text) {
    this.#finish();
    fill(this.#status, h("p", { class: "muted" }, prose(text)));
    fill(this.#sample);
  }

  /** @type {(size: Size) => void} */
  #show({ people: members, devices, reachable, counted, sample }) {
    this.#finish();
    fill(
      this.#status,
      h("strong", {}, counted < 1 && "At least ", people(members)),
      h("p", { class: "muted" }, `${count(devices, "device")}, of which a push can reach ${number(reachable)}.`),
      counted < 1 && h("p", { class: "muted" }, `The time ran out after ${percent(counted, 1)} of everybody.`),
    );
    const links = sample.map((person) =>
      h("li", {}, h("a", { href: this.#page.href("people", person.key), target: "_blank" }, personLines(person))),
    );
    fill(this.#sample, links.length > 0 && h("ul", { class: "segment-sample", "aria-label": "Sample people" }, links));
  }

  /** @returns {void} */
  #finish() {
    this.#wanted = null;
    this.element.removeAttribute("aria-busy");
  }
}
