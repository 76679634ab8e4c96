import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isOwner } from "../lib/session.js";
import { attributeTypes } from "../ui/attributes.js";
import { button, check, field, input, select } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { card, screen } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { badge, empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("../ui/attributes.js").Attribute} Attribute */

const anyValue = "Any value";

/**
 * @param {Page} page
 * @returns {HTMLElement}
 */
export default function attributesPage({ api, app }) {
  /** @type {(attribute?: Attribute) => Promise<unknown>} */
  const edit = async (attribute) => (await declare(api, attribute)) && attributes.load();
  /** @type {PagedList<Attribute>} */
  const attributes = new PagedList({
    api,
    path: "/attributes",
    name: "attributes",
    draw: (items) =>
      table(
        [
          { title: "Name", kind: "main", cell: ({ name }) => h("code", {}, name) },
          {
            title: "Type",
            cell: ({ type }) => (type ? attributeTypes[type].title : h("span", { class: "muted" }, anyValue)),
          },
          {
            title: "Set by",
            kind: "optional",
            cell: (item) => (item.server_only ? badge("Server-only", "accent") : "App or backend"),
          },
          {
            title: "Actions",
            kind: "controls",
            cell: (item) =>
              isOwner(app) && button("Edit", () => edit(item), { kind: "quiet small", label: `Edit ${item.name}` }),
          },
        ],
        items,
      ),
    empty: () => empty("No attributes yet", "They show here once they are declared, or somebody has one."),
  });
  const tags = new PagedList({
    api,
    path: "/tags",
    name: "tags",
    size: 200,
    draw: (/** @type {{name: string}[]} */ items) =>
      h(
        "ul",
        { class: "tags" },
        items.map(({ name }) => h("li", { class: "tag" }, h("bdi", {}, name))),
      ),
    empty: () => h("p", { class: "muted" }, "None. The app and your backend can give people tags."),
  });
  return screen(
    "Attributes",
    { actions: isOwner(app) && button("Declare an attribute", () => edit(), { icon: "add", kind: "primary" }) },
    h(
      "p",
      { class: "muted" },
      "An attribute takes any value from the app or your backend until you declare otherwise.",
    ),
    attributes.load().element,
    card("Tags", { hint: "Every tag that somebody has been given." }, tags.load().element),
  );
}

/**
 * @param {import("../lib/api.js").API} api
 * @param {Attribute} [attribute]
 * @returns {Promise<unknown>} Truthy if it was saved.
 */
function declare(api, attribute) {
  /** @type {[string, string][]} */
  const types = Object.entries(attributeTypes).map(([type, { title }]) => [type, title]);
  return ask(
    attribute ? `Edit ${attribute.name}` : "Declare an attribute",
    {
      label: "Save",
      action: ({ name = attribute?.name, type, server_only }) =>
        api.send("PUT", path`/attributes/${name}`, { type: type || null, server_only }),
    },
    !attribute &&
      field("Name", input({ name: "name", required: true, maxlength: 64, spellcheck: "false" }), {
        hint: "Letters, digits, _ or -, as a template spells it.",
      }),
    field("Type", select([["", anyValue], ...types], attribute?.type ?? "", { name: "type" }), {
      hint: "New values of another type are refused. Those that people already have stay as they are.",
    }),
    check(
      "Server-only",
      { name: "server_only", checked: attribute?.server_only },
      { hint: "A device can neither set it nor read it. Use this for what must be trusted, such as a paid plan." },
    ),
  );
}
