import { path } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { messageName, when } from "../lib/format.js";
import { rememberQuery } from "../lib/router.js";
import { canSend } from "../lib/session.js";
import { poll } from "../lib/timing.js";
import { button, linkButton, segmented } from "../ui/controls.js";
import { confirm } from "../ui/dialog.js";
import { screen, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { marketingBanner } from "../ui/marketing.js";
import { channelsOf, messageTable } from "../ui/messages.js";
import { empty, staleness } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {{id: string, name: string, message: any, updated_at: string, updated_by: string | null}} Draft */

/** @type {Record<string, {title: string, query: import("../lib/api.js").Query, none: string}>} */
const views = {
  all: { title: "All", query: { test: false }, none: "No messages yet" },
  scheduled: { title: "Scheduled", query: { state: "scheduled" }, none: "Nothing is scheduled" },
  sending: { title: "Sending", query: { state: "sending" }, none: "Nothing is being sent" },
  paused: { title: "Waiting", query: { state: "paused" }, none: "Nothing is paused or waits for approval" },
  tests: { title: "Tests", query: { test: true }, none: "No tests yet" },
};

/**
 * @param {Page} page
 * @returns {HTMLElement}
 */
export default function messagesPage(page) {
  const slot = h("div");
  const titles = Object.fromEntries(Object.entries(views).map(([name, { title }]) => [name, title]));
  if (canSend(page.app)) titles.drafts = "Drafts";
  const compose = () => canSend(page.app) && linkButton("Write a message", page.href("compose"));
  /** @type {PagedList<any>} */
  let list;

  /** @type {(name: string) => void} */
  const show = (name) => {
    list =
      name === "drafts"
        ? draftList(page).load()
        : new PagedList({
            api: page.api,
            path: "/messages",
            name: "messages",
            draw: (reports) => messageTable(page, reports),
            empty: () =>
              empty(views[name].none, name === "all" && "What you or your backend send shows here.", compose()),
          }).load(views[name].query);
    fill(slot, list.element);
    rememberQuery({ view: name === "all" ? "" : name });
  };
  const first = Object.keys(titles).find((name) => name === page.query.get("view")) ?? "all";
  show(first);
  const stale = staleness();
  poll(
    page.signal,
    () => 3,
    () => list.refresh(),
    stale.report,
  );
  const actions =
    canSend(page.app) && linkButton("New message", page.href("compose"), { icon: "compose", kind: "primary" });
  return screen(
    "Messages",
    { actions },
    stale.element,
    marketingBanner(page),
    segmented("Show", titles, first, show),
    slot,
  );
}

/**
 * @param {Page} page
 * @returns {PagedList<Draft>}
 */
function draftList(page) {
  /** @type {(draft: Draft) => string} */
  const nameOf = (draft) => draft.name || messageName(draft.message ?? {});
  /** @type {(draft: Draft) => Promise<unknown>} */
  const remove = async (draft) =>
    (await confirm("Delete this draft?", `“${nameOf(draft)}” will be gone for everyone.`, "Delete", () =>
      page.api.send("DELETE", path`/drafts/${draft.id}`),
    )) && list.load();
  /** @type {PagedList<Draft>} */
  const list = new PagedList({
    api: page.api,
    path: "/drafts",
    name: "drafts",
    draw: (drafts) =>
      table(
        [
          {
            title: "Draft",
            kind: "main",
            cell: (draft) =>
              h(
                "a",
                { href: page.href("compose", draft.id) },
                twoLines(nameOf(draft), channelsOf(draft.message ?? {})),
              ),
          },
          { title: "Saved by", kind: "optional", cell: (draft) => draft.updated_by },
          { title: "Saved", kind: "optional", cell: (draft) => when(draft.updated_at) },
          {
            title: "Actions",
            kind: "controls",
            cell: (draft) =>
              button("Delete", () => remove(draft), { kind: "quiet small", label: `Delete ${nameOf(draft)}` }),
          },
        ],
        drafts,
      ),
    empty: () => empty("No drafts", "Save a message in the composer, and your team can finish it."),
  });
  return list;
}
