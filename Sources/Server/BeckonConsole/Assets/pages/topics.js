import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { canSend } from "../lib/session.js";
import { button } from "../ui/controls.js";
import { confirm } from "../ui/dialog.js";
import { screen, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { badge, empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { topicKind, topicText, topicTitle } from "../ui/topics.js";
import { editTopic } from "./topic-editor.js";

/** @typedef {import("../ui/topics.js").Topic} Topic */

/**
 * @param {import("../lib/types.js").Page} page
 * @returns {HTMLElement}
 */
export default function topicsPage({ api, app }) {
  /** @type {(topic?: Topic) => Promise<unknown>} */
  const edit = async (topic) => (await editTopic(api, topic)) && list.load();
  const consequence =
    "People no longer see it, and new messages cannot use it. Their choices are kept in case it is restored.";
  /** @type {(topic: Topic) => Promise<unknown>} */
  const archive = async ({ name }) =>
    (await confirm("Archive this topic?", consequence, "Archive", () => api.send("DELETE", path`/topics/${name}`))) &&
    list.load();
  /** @type {(topic: Topic) => Promise<unknown>} */
  const restore = async ({ name, title, description, default_language }) => {
    await api.send("PUT", path`/topics/${name}`, { title, description, default_language });
    return list.load();
  };
  /** @type {(text: string, action: (topic: Topic) => unknown, topic: Topic) => HTMLElement} */
  const control = (text, action, topic) =>
    button(text, () => action(topic), { kind: "quiet small", label: `${text} ${topic.name}` });
  /** @type {(topic: Topic) => import("../lib/dom.js").Child} */
  const controls = (topic) =>
    topic.archived
      ? control("Restore", restore, topic)
      : [control("Edit", edit, topic), control("Archive", archive, topic)];

  /** @type {PagedList<Topic>} */
  const list = new PagedList({
    api,
    path: "/topics",
    name: "topics",
    size: 200,
    draw: (topics) =>
      table(
        [
          {
            title: "Topic",
            kind: "main",
            cell: (topic) => twoLines(topicTitle(topic), topicText(topic.description, topic)),
          },
          { title: "Name", kind: "optional", cell: ({ name }) => h("code", {}, name) },
          { title: "Kind", kind: "optional", cell: (topic) => (topic.archived ? badge("Archived") : topicKind(topic)) },
          { title: "Actions", kind: "controls", cell: (topic) => canSend(app) && controls(topic) },
        ],
        [...topics].sort((one, other) => Number(one.archived) - Number(other.archived)),
      ),
    empty: () => empty("No topics yet", "With topics, people can turn off offers and still hear about their orders."),
  });
  return screen(
    "Topics",
    { actions: canSend(app) && button("New topic", () => edit(), { icon: "add", kind: "primary" }) },
    h(
      "p",
      { class: "muted" },
      "People turn these on and off in the app. A message with a topic goes only to those who have it on.",
    ),
    list.load().element,
  );
}
