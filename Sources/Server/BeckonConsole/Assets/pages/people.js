import { h } from "../lib/dom.js";
import { number, valueText, when } from "../lib/format.js";
import { rememberQuery } from "../lib/router.js";
import { canSend, isOwner } from "../lib/session.js";
import { linkButton } from "../ui/controls.js";
import { screen } from "../ui/layout.js";
import { peopleSearch, personLines } from "../ui/people.js";

/** @typedef {import("../lib/types.js").Page} Page */

/**
 * @param {Page} page
 * @returns {HTMLElement}
 */
export default function peoplePage(page) {
  const { search, list } = peopleSearch(page.api, page.signal, {
    text: page.query.get("q") ?? "",
    onSearch: (text) => rememberQuery({ q: text }),
    columns: [
      {
        title: "Person",
        kind: "main",
        cell: (person) => h("a", { href: page.href("people", person.key) }, personLines(person)),
      },
      {
        title: "Email",
        kind: "optional",
        cell: ({ attributes }) => h("div", { class: "clipped" }, valueText(attributes.email ?? "")),
      },
      { title: "Devices", kind: "number", cell: (person) => number(person.devices ?? 0) },
      { title: "First seen", kind: "optional", cell: (person) => when(person.created_at) },
    ],
  });
  const actions = [
    isOwner(page.app) && linkButton("Export", `${page.api.prefix}/devices/export`, { icon: "down" }),
    canSend(page.app) && linkButton("Import", page.href("import"), { icon: "up" }),
  ];
  return screen("People", { actions }, search, list.element);
}
