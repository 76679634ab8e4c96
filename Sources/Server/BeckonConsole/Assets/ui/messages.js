import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number, people, percent, reportName, when } from "../lib/format.js";
import { dialog } from "./dialog.js";
import { button } from "./controls.js";
import { twoLines } from "./layout.js";
import { badge, notice } from "./states.js";
import { table } from "./table.js";

/** @typedef {import("../lib/types.js").Explanation} Explanation */
/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("../lib/types.js").Report} Report */
/** @typedef {import("./states.js").Tone} Tone */

/** By their member of a message. */
export const channelNames = { push: "Push", inbox: "Inbox", in_app: "In-app", live_activity: "Live Activity" };

/** @type {Record<string, [string, Tone]>} */
const states = {
  scheduled: ["Scheduled", "accent"],
  sending: ["Sending", "accent"],
  paused: ["Paused", "warning"],
  cancelled: ["Cancelled", ""],
  done: ["Sent", "good"],
};

/**
 * @param {Report} report
 * @returns {HTMLElement}
 */
export function stateBadge(report) {
  if (report.pause?.cause === "approval") return badge("Needs approval", "warning");
  if (report.withdrawn) return badge("Withdrawn");
  return badge(...(states[report.state] ?? [report.state]));
}

/** @type {(message: Record<string, unknown>) => string} */
export const channelsOf = (message) =>
  Object.entries(channelNames)
    .filter(([key]) => message[key])
    .map(([, name]) => name)
    .join(", ");

/** @type {(report: Report) => string} */
export const audienceOf = ({ to }) =>
  to.everyone ? "Everyone" : to.name || (to.people === 1 && to.sample?.[0]) || people(to.people ?? 0);

/**
 * @param {Page} page
 * @param {Report[]} reports
 * @returns {HTMLElement}
 */
export function messageTable(page, reports) {
  return table(
    [
      {
        title: "Message",
        kind: "main",
        cell: (report) =>
          h(
            "a",
            { href: page.href("messages", report.id), "data-focus": report.id },
            twoLines(
              reportName(report),
              [report.campaign?.variant, channelsOf(report.content), audienceOf(report)].filter(Boolean).join(" · "),
            ),
          ),
      },
      { title: "State", cell: stateBadge },
      { title: "Sent to", kind: "number optional", cell: (report) => number(reach(report).reached) },
      {
        title: "Opened",
        kind: "number optional",
        cell: (report) => percent(reach(report).opened, reach(report).reached),
      },
      { title: "When", kind: "optional", cell: (report) => when(report.send_at ?? report.created_at) },
    ],
    reports,
  );
}

/**
 * By the first channel that the message has.
 * @param {Report} report
 * @returns {{reached: number, opened: number}}
 */
function reach({ content, counts, inbox, in_app: inApp }) {
  if (!content.push && inbox) return { reached: inbox.people, opened: inbox.opened };
  if (!content.push && inApp) return { reached: inApp.shown, opened: inApp.clicked };
  return { reached: counts.accepted, opened: counts.opened };
}

/** @type {Record<string, Tone>} */
export const verdictTones = { opened: "good", delivered: "good", accepted: "accent", not_delivered: "warning" };

/** @type {(explanation: Explanation) => HTMLElement} */
export const explanationNotice = ({ verdict, sentence, cure }) =>
  notice(verdictTones[verdict] ?? "", [h("p", {}, sentence), cure && h("p", { class: "cure" }, cure)]);

/** @type {(page: Page, message: string, person: string) => Promise<Explanation>} */
export const explain = (page, message, person) =>
  page.api.get(path`/messages/${message}/explanation`, { person_id: person });

/**
 * Answers "why did this person not get that message?"
 * @param {Page} page
 * @param {Report} report
 * @param {string} person
 * @param {string} name
 * @returns {Promise<void>}
 */
export async function showExplanation(page, report, person, name) {
  const explanation = await explain(page, report.id, person);
  dialog(`Did ${name} get “${reportName(report)}”?`, (close) =>
    h(
      "div",
      { class: "stack" },
      explanationNotice(explanation),
      h(
        "div",
        { class: "actions" },
        button("Done", () => close(), { kind: "primary" }),
      ),
    ),
  );
}
