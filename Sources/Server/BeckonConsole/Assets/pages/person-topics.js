import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { date, when } from "../lib/format.js";
import { poll } from "../lib/timing.js";
import { button } from "../ui/controls.js";
import { ask, dialog } from "../ui/dialog.js";
import { card, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { badge, empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {{name: string, title: string, on: boolean, chosen_at: string | null, source: string | null}} Standing */
/** @typedef {{topic: string, on: boolean, at: string, source: string}} Choice */

/** @type {Record<string, string>} */
const sources = { sdk: "In the app", api: "Through your backend", console: "In the console", import: "From an import" };

/** @type {(choice: Choice) => string} */
const origin = ({ source, at }) => `${sources[source]}, ${date(at)}`;

/** @type {(choice: {on: boolean}) => HTMLElement} */
const state = ({ on }) => (on ? badge("On", "good") : badge("Off"));

/**
 * Which topics a person has on, and the way to every choice that they have made.
 * @param {Page} page
 * @returns {HTMLElement}
 */
export function topicsCard(page) {
  /** @type {(topic: Standing) => Promise<unknown>} */
  const flip = async ({ name, title, on }) => {
    const action = () => page.api.send("PUT", path`/people/${page.id}/topics/${name}`, { on: !on });
    const text = "Do this only if they have asked for it. It is recorded as their choice, made in the console.";
    const word = on ? "off" : "on";
    return (
      (await ask(`Turn ${word} “${title}”?`, { label: `Turn ${word}`, action }, h("p", {}, text))) && list.refresh()
    );
  };
  /** @type {(topic: Standing) => HTMLElement} */
  const control = (topic) => {
    const text = topic.on ? "Turn off" : "Turn on";
    const element = button(text, () => flip(topic), { kind: "quiet small", label: `${text} ${topic.title}` });
    element.dataset.focus = topic.name;
    return element;
  };
  /** @type {PagedList<Standing>} */
  const list = new PagedList({
    api: page.api,
    path: path`/people/${page.id}/topics`,
    name: "topics",
    draw: (topics) =>
      table(
        [
          {
            title: "Topic",
            kind: "main",
            cell: ({ title, source }) => twoLines(title, source ? sources[source] : "They have not chosen"),
          },
          { title: "State", cell: state },
          { title: "Chosen", kind: "optional", cell: ({ chosen_at: at }) => at && when(at) },
          { title: "Actions", kind: "controls", cell: (topic) => page.app.role !== "viewer" && control(topic) },
        ],
        topics,
      ),
    empty: () => h("p", { class: "muted" }, "The app has none."),
  });
  poll(
    page.signal,
    () => 4,
    () => list.refresh(),
  );
  const history = button("History", () => void showHistory(page), { kind: "small", label: "History of their choices" });
  return card("Topics", { actions: history }, list.load().element);
}

/** @type {(page: Page) => Promise<unknown>} */
const showHistory = (page) =>
  dialog(
    "Their choices",
    () =>
      new PagedList({
        api: page.api,
        path: path`/people/${page.id}/choices`,
        name: "choices",
        draw: (/** @type {Choice[]} */ choices) =>
          table(
            [
              {
                title: "Topic",
                kind: "main",
                cell: (choice) => [twoLines(choice.topic), h("small", { class: "muted" }, origin(choice))],
              },
              { title: "Choice", cell: state },
            ],
            choices,
          ),
        empty: () => empty("They have not chosen yet"),
      }).load().element,
    "picker",
  );
