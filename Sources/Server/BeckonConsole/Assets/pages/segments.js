import { h } from "../lib/dom.js";
import { number, when } from "../lib/format.js";
import { canSend } from "../lib/session.js";
import { countConditions, toGroup } from "../segments/model.js";
import { linkButton } from "../ui/controls.js";
import { screen, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {{id: string, name: string, rule: import("../segments/model.js").Rule, updated_at: string}} Segment */

/**
 * @param {import("../lib/types.js").Page} page
 * @returns {HTMLElement}
 */
export default function segmentsPage(page) {
  /** @type {import("../ui/table.js").Column<Segment>[]} */
  const columns = [
    {
      title: "Name",
      kind: "main",
      cell: ({ id, name }) => h("a", { href: page.href("segments", id) }, twoLines(name)),
    },
    { title: "Conditions", kind: "number", cell: ({ rule }) => number(countConditions(toGroup(rule))) },
    { title: "Changed", kind: "optional", cell: (segment) => when(segment.updated_at) },
  ];
  /** @type {PagedList<Segment>} */
  const list = new PagedList({
    api: page.api,
    path: "/segments",
    name: "segments",
    draw: (segments) => table(columns, segments),
    empty: () => empty("No segments yet", "A segment chooses people by who they are and what they did."),
  });
  const actions =
    canSend(page.app) && linkButton("New segment", page.href("segments", "new"), { icon: "add", kind: "primary" });
  return screen("Segments", { actions }, list.load().element);
}
