import { h } from "../lib/dom.js";
import { button } from "../ui/controls.js";
import { screen, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { empty } from "../ui/states.js";
import { table } from "../ui/table.js";
import { editWebhook, showSecret, webhookBadge, webhookName } from "../ui/webhooks.js";

/** @typedef {import("../ui/webhooks.js").Webhook} Webhook */

/**
 * @param {import("../lib/types.js").Page} page
 * @returns {HTMLElement}
 */
export default function webhooksPage({ api, href }) {
  const create = async () => {
    const created = await editWebhook(null, (settings) => api.send("POST", "/webhooks", settings));
    if (!created) return;
    list.load();
    await showSecret(created.secret ?? "", "Your server checks each request with it.");
  };
  /** @type {PagedList<Webhook>} */
  const list = new PagedList({
    api,
    path: "/webhooks",
    name: "webhooks",
    draw: (webhooks) =>
      table(
        [
          {
            title: "Webhook",
            kind: "main",
            cell: (webhook) =>
              h("a", { href: href("webhooks", webhook.id) }, twoLines(webhookName(webhook), webhook.url)),
          },
          { title: "State", cell: webhookBadge },
        ],
        webhooks,
      ),
    empty: () => empty("No webhooks yet", "A webhook tells your own server what became of pushes, and what people do."),
  });
  return screen(
    "Webhooks",
    { actions: button("New webhook", create, { icon: "add", kind: "primary" }) },
    list.load().element,
  );
}
