import { Composition } from "../composer/composition.js";
import { contentOf } from "../composer/editable.js";
import { PreviewPane } from "../composer/preview.js";
import { path } from "../lib/api.js";
import { instant } from "../lib/clock.js";
import { fill, h, refill } from "../lib/dom.js";
import { count, number, percent, personName, prose, reportName } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { canSend } from "../lib/session.js";
import { poll, whenChanged } from "../lib/timing.js";
import { button } from "../ui/controls.js";
import { ask, confirm } from "../ui/dialog.js";
import { screen } from "../ui/layout.js";
import { showExplanation, stateBadge } from "../ui/messages.js";
import { idOf, pickPerson } from "../ui/people.js";
import { notice, staleness } from "../ui/states.js";
import { contentCard, detailsCard } from "./message-content.js";
import { channelCards, pushResults } from "./message-results.js";

/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("../lib/types.js").Report} Report */

/**
 * @param {Page} page
 * @returns {Promise<HTMLElement>}
 */
export default async function messagePage(page) {
  const address = path`/messages/${page.id}`;
  /** @type {Report} */
  let report = await page.api.get(address);
  const [state, actions, status, channels, details] = [
    h("span", { role: "status" }),
    h("div", { class: "row" }),
    h("div", { class: "stack" }),
    h("div", { class: "grid" }),
    h("div"),
  ];
  const results = report.content.push || report.content.live_activity ? pushResults(page) : null;
  const outcome = h("div", { class: "stack" }, results?.element, channels);
  const canPreview = canSend(page.app) && !report.content.live_activity;
  const preview = canPreview
    ? new PreviewPane(page, new Composition(contentOf(report.content)), undefined, () => report.content.event)
    : null;

  const draw = whenChanged((/** @type {Report} */ next) => {
    report = next;
    fill(status, progress(report));
    fill(channels, channelCards(report));
    drawControls([report.state, report.pause?.cause, report.withdrawn]);
  });
  // Apart from the counts, so that a button is not replaced under a click.
  const drawControls = whenChanged(() => {
    fill(state, stateBadge(report));
    outcome.hidden = report.pause?.cause === "approval" || report.state === "scheduled";
    fill(details, detailsCard(page, report));
    refill(actions, canSend(page.app) && controls(page, report, draw));
  });
  const update = async () => {
    draw(await page.api.get(address));
    await results?.update(report);
  };
  draw(report);
  await results?.update(report);
  const stale = staleness();
  poll(page.signal, () => (report.state === "sending" ? 0.5 : 2), update, stale.report);

  const checkPerson = async () => {
    const person = await pickPerson(page, "Who do you want to know about?");
    if (person) await showExplanation(page, report, idOf(person), personName(person));
  };
  return screen(
    reportName(report),
    {
      back: report.campaign
        ? [report.campaign.name, page.href("campaigns", report.campaign.id)]
        : ["Messages", page.href("messages")],
      beside: state,
      actions: [button("Check a person", checkPerson), actions],
    },
    stale.element,
    status,
    outcome,
    h(
      "div",
      { class: preview ? "composer" : "" },
      h("div", { class: "stack" }, contentCard(report), details),
      preview?.element,
    ),
  );
}

/**
 * @param {Report} report
 * @returns {import("../lib/dom.js").Child}
 */
function progress({ state, counts, pause, retrying, content, send_at: time }) {
  const settled = counts.accepted + counts.failed + counts.skipped;
  const later = retrying?.reason === "quiet_hours" ? "go when quiet hours end" : `be tried again (${retrying?.reason})`;
  const isUnderWay = (state === "sending" || state === "paused") && pause?.cause !== "approval";
  return [
    pause && notice("warning", prose(pause.detail)),
    state === "scheduled" && time && notice("accent", `It goes out on ${instant(time)}.`),
    isUnderWay &&
      (content.push || content.live_activity) &&
      h(
        "div",
        { class: "progress" },
        h("progress", { max: Math.max(counts.targeted, 1), value: settled, "aria-label": "Progress" }),
        h(
          "span",
          {},
          `${number(settled)} of ${count(counts.targeted, "device")} (${percent(settled, counts.targeted)})`,
        ),
      ),
    retrying && !pause && notice("", `${count(retrying.count, "push", "pushes")} will ${later}.`),
  ];
}

/**
 * @param {Page} page
 * @param {Report} report
 * @param {(report: Report) => void} draw
 * @returns {import("../lib/dom.js").Child}
 */
function controls(page, report, draw) {
  /** @type {(verb: string) => Promise<void>} */
  const tell = async (verb) => draw(await page.api.send("POST", path`/messages/${report.id}/${verb}`));
  const { state, content } = report;
  const needsApproval = report.pause?.cause === "approval";
  const laterTime = report.send_at && Date.parse(report.send_at) > Date.now() && report.send_at;
  const isHeldBack = report.pause?.cause === "marketing";
  const lingers = content.inbox || content.in_app;
  const withdrawal = "It leaves people’s inboxes and no longer shows in the app.";
  const cancellation =
    state === "scheduled"
      ? "It will not go out. You can still duplicate it."
      : `It cannot be resumed. Pushes that have gone stay on phones. ${lingers ? withdrawal : ""}`;

  const atOnce = content.push ? "The push goes out at once." : "Phones can fetch it at once.";
  const timing = laterTime ? `It goes out on ${instant(laterTime)}.` : atOnce;
  const approve = () =>
    ask(
      "Approve this message?",
      { label: "Approve and send", action: () => tell("approve") },
      h("p", {}, `${report.created_by?.name} wrote it for ${count(report.counts.targeted, "device")}. ${timing}`),
    );
  const duplicate = async () => {
    const message = await page.api.get(path`/messages/${report.id}/request`);
    if (message.test) delete message.transactional;
    if (laterTime) message.send_at = laterTime;
    delete message.test;
    message.name = `Copy of ${reportName(report)}`.slice(0, 60);
    navigate(page.href("compose", (await page.api.send("POST", "/drafts", { name: message.name, message })).id));
  };
  return [
    !content.live_activity && !report.campaign && !content.event && button("Duplicate", duplicate),
    (state === "sending" || isHeldBack) && button(isHeldBack ? "Keep paused" : "Pause", () => tell("pause")),
    state === "paused" && !needsApproval && !isHeldBack && button("Resume", () => tell("resume"), { kind: "primary" }),
    ["scheduled", "sending", "paused"].includes(state) &&
      button("Cancel", () => confirm("Cancel this message?", cancellation, "Cancel message", () => tell("cancel"))),
    state === "done" &&
      lingers &&
      !report.withdrawn &&
      button("Withdraw", () => confirm("Withdraw this message?", withdrawal, "Withdraw", () => tell("cancel"))),
    needsApproval && report.created_by?.user_id !== page.user.id && button("Approve", approve, { kind: "primary" }),
  ];
}
