import { path } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { count, date, number, when } from "../lib/format.js";
import { poll, whenChanged } from "../lib/timing.js";
import { button } from "../ui/controls.js";
import { ask, confirm } from "../ui/dialog.js";
import { card, facts, screen } from "../ui/layout.js";
import { notice, staleness } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { editWebhook, showSecret, typeNames, webhookBadge, webhookName } from "../ui/webhooks.js";
import { deliveryLog, showDelivery } from "./webhook-deliveries.js";

/** @typedef {import("../ui/webhooks.js").Webhook} Webhook */

const whyOff = {
  disabled: "This webhook is off.",
  gone: "It was turned off because its server answered 410 Gone.",
  unreachable: "It was turned off because every try failed for three days.",
};

/** @type {(amount: number) => string} The server counts no further than 1,000. */
const deliveries = (amount) => (amount < 1000 ? count(amount, "delivery", "deliveries") : `${number(amount)} or more`);

/**
 * @param {import("../lib/types.js").Page} page
 * @returns {Promise<HTMLElement>}
 */
export default async function webhookPage({ api, id, href, signal }) {
  const address = path`/webhooks/${id}`;
  /** @type {Webhook} */
  let webhook = await api.get(address);
  const [state, summary] = [h("span"), h("div", { class: "stack" })];
  const refresh = async () => {
    draw((webhook = await api.get(address)));
    await log.refresh();
  };
  const log = deliveryLog(api, address, refresh);

  /** @type {(enabled: boolean) => Promise<void>} */
  const turn = (enabled) => api.send("PATCH", address, { enabled }).then(refresh);
  const edit = async () => (await editWebhook(webhook, (changes) => api.send("PATCH", address, changes))) && refresh();
  const test = async () => {
    showDelivery(api, address, await api.send("POST", `${address}/test`), refresh);
    await refresh();
  };
  const retry = async () => {
    const { retried } = await api.send("POST", `${address}/retry`);
    toast(`Trying ${count(retried, "delivery", "deliveries")} again.`);
    await refresh();
  };
  const replaceSecret = async () => {
    const made = await ask(
      "Replace the signing secret?",
      { label: "Replace", action: () => api.send("POST", `${address}/secret`) },
      h("p", {}, "For 24 hours each request is signed with both, so that you can change over."),
    );
    if (made) showSecret(made.value.secret);
  };
  const remove = async () => {
    const consequence = "Its log goes too, and what has not been delivered never will be.";
    if (await confirm("Delete this webhook?", consequence, "Delete", () => api.send("DELETE", address)))
      location.assign(href("webhooks"));
  };

  const element = screen(
    webhookName(webhook),
    {
      back: ["Webhooks", href("webhooks")],
      beside: state,
      actions: [button("Edit", edit), button("Send a test", test, { icon: "send", kind: "primary" })],
    },
    summary,
    log.element,
  );
  const draw = whenChanged((/** @type {Webhook} */ shown) => {
    const isOn = shown.state === "active";
    element.querySelector("h1")?.replaceChildren(webhookName(shown));
    refill(state, webhookBadge(shown));
    refill(
      summary,
      stale.element,
      shown.state !== "active" &&
        notice(
          shown.state === "disabled" ? "" : "bad",
          `${whyOff[shown.state]} Nothing new is queued for it.`,
          button("Turn on", () => turn(true)),
        ),
      isOn && shown.failing_since && notice("warning", `Every try since ${date(shown.failing_since)} has failed.`),
      card(
        "Settings",
        {
          actions: [
            isOn && button("Turn off", () => turn(false), { kind: "small" }),
            button("Replace secret", replaceSecret, { kind: "small" }),
            button("Delete", remove, { kind: "small" }),
          ],
        },
        facts([
          ["URL", shown.url],
          ["Is told of", shown.types.map((type) => typeNames[type] ?? type).join(", ")],
          ["Only the events", shown.event_names?.join(", ")],
          ["Created", when(shown.created_at)],
          ["Waiting", shown.pending > 0 && deliveries(shown.pending)],
          [
            "Given up",
            shown.failed > 0 &&
              h(
                "div",
                { class: "row" },
                deliveries(shown.failed),
                isOn && button("Try again", retry, { kind: "small" }),
              ),
          ],
        ]),
      ),
    );
  });
  const stale = staleness();
  draw(webhook);
  poll(signal, () => 3, refresh, stale.report);
  return element;
}
