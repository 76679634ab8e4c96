import { fill, h } from "../lib/dom.js";
import { count, people, prose } from "../lib/format.js";
import { button, field, segmented, select } from "../ui/controls.js";
import { card } from "../ui/layout.js";
import { idOf, pickPerson } from "../ui/people.js";
import { describe } from "../ui/toast.js";
import { required } from "./fields.js";

/** @typedef {import("../ui/catalog.js").Catalog} Catalog */
/** @typedef {import("./fields.js").AnyFields} Fields */
/** @typedef {{element: HTMLElement, apply: () => void}} Choice `apply` makes it the audience. */

/**
 * @param {URLSearchParams} query Of the page's address, by which other pages name an audience.
 * @returns {import("./editable.js").Holder}
 */
export function audienceIn(query) {
  const [person, segment] = [query.get("to"), query.get("segment")];
  return person ? { people: [person] } : segment ? { segment } : { everyone: true };
}

/**
 * @param {Fields} fields Of a message or a campaign.
 * @param {Catalog} catalog
 * @returns {HTMLElement}
 */
export function audienceCard(fields, catalog) {
  /** @type {Record<string, Choice>} */
  const choices = {
    everyone: { element: h("div"), apply: () => fields.set("to", { everyone: true }) },
    segment: segmentChoice(fields, catalog),
    people: peopleChoice(fields),
  };
  const first = ["segment", "people"].find((name) => name in fields.holder.to) ?? "everyone";
  const element = card("Audience", {
    actions: segmented(
      "Audience",
      { everyone: "Everyone", segment: "A segment", people: "Chosen people" },
      first,
      (kind) => {
        element.lastElementChild?.replaceWith(choices[kind].element);
        choices[kind].apply();
      },
    ),
  });
  element.append(choices[first].element);
  return element;
}

/**
 * @param {Fields} fields
 * @param {Catalog} catalog
 * @returns {Choice}
 */
function segmentChoice({ page, holder, set }, catalog) {
  const chosen = holder.to.segment ?? "";
  /** @type {[string, string][]} */
  const options = catalog.segments.map(({ id, name }) => [id, name]);
  options.sort((a, b) => a[1].localeCompare(b[1]));
  if (chosen && !catalog.segmentName(chosen)) options.unshift([chosen, "A deleted segment"]);
  const control = select([["", options.length > 0 ? "Choose…" : "There are no segments yet"], ...options], chosen);
  const size = h("span", { role: "status" });
  const measure = async () => {
    const segment = control.value;
    fill(size, segment && "Counting… ");
    if (!catalog.segmentName(segment)) return void fill(size);
    const text = await page.api.send("POST", "/messages/audience", { to: { segment } }).then(sizeInWords, describe);
    if (segment === control.value) fill(size, prose(text), " ");
  };
  const apply = () => set("to", { segment: control.value });
  control.addEventListener("change", apply);
  control.addEventListener("change", measure);
  measure();
  const hint = [size, h("a", { href: page.href("segments") }, "Manage segments")];
  return { element: required(field("Segment", control, { path: "to.segment", hint })), apply };
}

/**
 * @param {Fields} fields
 * @returns {Choice}
 */
function peopleChoice({ page, holder, set }) {
  const ids = h("textarea", { rows: 3, spellcheck: "false", value: [holder.to.people ?? []].flat().join("\n") });
  const apply = () =>
    set("to", {
      people: ids.value
        .split("\n")
        .map((id) => id.trim())
        .filter(Boolean),
    });
  const find = async () => {
    const person = await pickPerson(page, "Add a person");
    if (!person) return;
    ids.value = `${ids.value.trim()}\n${idOf(person)}`.trim();
    apply();
  };
  ids.addEventListener("input", apply);
  const element = h(
    "div",
    { class: "stack" },
    field("People’s IDs", ids, { path: "to.people", hint: "One on each line, up to 10,000." }),
    h("div", { class: "row" }, button("Find a person", find, { icon: "search", kind: "small" })),
  );
  return { element, apply };
}

/** @type {(audience: import("./sending.js").Audience) => string} */
export const sizeInWords = (audience) =>
  `The audience is now ${people(audience.people)}, with ${count(audience.reachable, "device")} that can get a push.`;

/** @type {(to: import("./editable.js").Holder, catalog: Catalog) => string} */
export const audienceName = (to, catalog) =>
  to.segment ? (catalog.segmentName(to.segment) ?? "A deleted segment") : to.people ? "Chosen people" : "Everyone";
