import { APIError, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { canSend } from "../lib/session.js";
import { debounced } from "../lib/timing.js";
import { Builder } from "../segments/builder.js";
import { toGroup, toRule } from "../segments/model.js";
import { SizeCard } from "../segments/size.js";
import { loadVocabulary } from "../segments/vocabulary.js";
import { button, field, input, linkButton } from "../ui/controls.js";
import { confirm, dialog } from "../ui/dialog.js";
import { clearProblem, form, markProblem } from "../ui/form.js";
import { card, screen } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { personLines } from "../ui/people.js";
import { badge, empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { toast } from "../ui/toast.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("../lib/types.js").Person} Person */
/** @typedef {import("./segments.js").Segment} Segment */

/**
 * The builder, for a saved segment or for `new`.
 * @param {Page} page
 * @returns {Promise<HTMLElement>}
 */
export default async function segmentPage(page) {
  const { api } = page;
  const address = path`/segments/${page.id}`;
  /** @type {[Segment | null, import("../segments/model.js").Vocabulary]} */
  const [saved, known] = await Promise.all([page.id === "new" ? null : api.get(address), loadVocabulary(api)]);
  const root = toGroup(saved?.rule ?? { all: [] });
  const [builder, size] = [new Builder(root, known), new SizeCard(page)];
  const rules = card("Rule", {}, h("fieldset", { class: "rules", disabled: !canSend(page.app) }, builder.element));
  /** @type {[string, string]} */
  const back = ["Segments", page.href("segments")];
  /** @type {(editor: HTMLElement) => HTMLElement} */
  const layOut = (editor) => h("div", { class: "segment" }, editor, size.element);
  if (!canSend(page.app)) {
    if (saved) size.count(() => api.get(`${address}/count`));
    else size.say("Your role cannot make segments.");
    return screen(saved?.name ?? "New segment", { back, actions: saved && peopleButton(page) }, layOut(rules));
  }

  const unsaved = badge("Not saved", "warning");
  const original = JSON.stringify(toRule(root));
  let counted = "";
  const recount = () => {
    const [rule, isComplete] = [JSON.stringify(toRule(root)), !rules.querySelector(":is(input, select):invalid")];
    unsaved.hidden = !saved || rule === original;
    const wanted = isComplete ? rule : "unfinished";
    if (wanted === counted) return;
    counted = wanted;
    clearProblem(rules);
    if (!isComplete) return size.say("Finish each condition to see who is in the segment.");
    size.count(
      () => api.send("POST", "/segments/preview", { rule: JSON.parse(rule) }),
      (error) => {
        builder.notePaths();
        if (error instanceof APIError) markProblem(rules, error.field, error.message);
      },
    );
  };
  const changed = debounced(page.signal, recount);
  for (const type of ["input", "change", "click"]) rules.addEventListener(type, changed);
  recount();

  /** @type {(values: Record<string, any>) => Promise<void>} */
  const save = async ({ name }) => {
    builder.notePaths();
    const body = { name: name.trim(), rule: toRule(root) };
    const { id } = await (saved ? api.send("PUT", address, body) : api.send("POST", "/segments", body));
    toast("The segment is saved.");
    navigate(page.href("segments", id), { replace: true });
  };
  const name = field("Name", input({ name: "name", value: saved?.name ?? "", required: true, maxlength: 200 }));
  const editor = form({ label: "Save", action: save }, name, rules);
  const actions = saved && [
    button("Delete", () => remove(page, saved), { kind: "quiet" }),
    peopleButton(page),
    linkButton("Start a campaign", `${page.href("campaigns", "new")}?segment=${saved.id}`),
    linkButton("Send a message", `${page.href("compose")}?segment=${saved.id}`, { icon: "send" }),
  ];
  return screen(saved?.name ?? "New segment", { back, beside: unsaved, actions }, layOut(editor));
}

/** @type {(page: Page, segment: Segment) => Promise<void>} */
async function remove(page, { id, name }) {
  const consequence = "Campaigns and scheduled messages that use it go on with its rule. No person is deleted.";
  const action = () => page.api.send("DELETE", path`/segments/${id}`);
  if (await confirm(`Delete “${name}”?`, consequence, "Delete", action)) navigate(page.href("segments"));
}

/** @type {(page: Page) => HTMLElement} Lists everybody in the segment as it was saved. */
function peopleButton(page) {
  /** @type {import("../ui/table.js").Column<Person>[]} */
  const columns = [
    {
      title: "Person",
      kind: "main",
      cell: (person) => h("a", { href: page.href("people", person.key) }, personLines(person)),
    },
    { title: "Devices", kind: "number", cell: (person) => number(person.devices ?? 0) },
  ];
  /** @type {(close: unknown, signal: AbortSignal) => HTMLElement} */
  const list = (_close, signal) =>
    new PagedList({
      api: page.api.until(signal),
      path: path`/segments/${page.id}/people`,
      name: "people",
      draw: (/** @type {Person[]} */ members) => table(columns, members),
      empty: () => empty("Nobody is in this segment"),
    }).load().element;
  return button("List people", () => dialog("People in the saved segment", list, "picker"), { icon: "people" });
}
