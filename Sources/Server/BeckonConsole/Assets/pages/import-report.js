import { h } from "../lib/dom.js";
import { count, number, prose } from "../lib/format.js";
import { select } from "../ui/controls.js";
import { card, figure, twoLines } from "../ui/layout.js";
import { table } from "../ui/table.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/importing.js").ImportColumn} ImportColumn */
/** @typedef {import("../lib/importing.js").ImportError} ImportError */
/** @typedef {import("../lib/importing.js").ImportReport} ImportReport */

/** @type {Record<string, string>} */
const fields = {
  token: "Push token",
  fcm_token: "Firebase token",
  person_id: "Person id",
  language: "Language",
  time_zone: "Time zone",
  environment: "Environment",
  status: "Device status",
  platform: "Platform",
  tags: "Tags",
  unsubscribed: "Unsubscribed, if true",
  opted_in: "Unsubscribed, if false",
  app_version: "App version",
  os_version: "iOS version",
  model: "Device model",
  devices: "List of devices",
  members: "Several attributes, as JSON",
  ignore: "Leave out",
};

/** @type {(target: string) => string} */
const labelOf = (target) =>
  fields[target] ?? target.replace(/^attributes\./, "Attribute: ").replace(/^topics\./, "Topic: ");

/** @type {(column: string) => string} The attribute that a column would be by itself. */
const ownAttribute = (column) =>
  column
    .replace(/^(attributes|custom_attributes|tags)\./, "")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("_") ?? "";

/**
 * @param {ImportColumn[]} columns
 * @param {string[]} known The app's attributes and topics, as targets.
 * @param {(column: string, target: string) => void} choose
 * @returns {HTMLElement}
 */
export function columnTable(columns, known, choose) {
  /** @type {(column: ImportColumn) => HTMLElement} */
  const chooser = ({ name, target }) => {
    const own = ownAttribute(name) ? [`attributes.${ownAttribute(name)}`] : [];
    const targets = [...new Set([...Object.keys(fields), ...own, target, ...known])];
    return select(Object.fromEntries(targets.map((each) => [each, labelOf(each)])), target, {
      "aria-label": `Import ${name} as`,
      "data-focus": `column ${name}`,
      onchange: (event) => choose(name, event.target.value),
    });
  };
  return table(
    [
      { title: "Column", kind: "main", cell: ({ name, example }) => twoLines(name || "No name", example) },
      { title: "Import as", kind: "import-target", cell: (column) => h("div", { class: "field" }, chooser(column)) },
    ],
    columns,
  );
}

/**
 * @param {ImportReport} report
 * @param {boolean} isDryRun
 * @returns {HTMLElement}
 */
export function importFigures(report, isDryRun) {
  const platforms = Object.entries(report.other_platforms).map(([name, rows]) => `${number(rows)} ${name}`);
  return h(
    "div",
    { class: "figures import-figures" },
    figure(isDryRun ? "Rows to import" : "Rows imported", number(report.imported)),
    figure("New devices", number(report.new_devices)),
    figure("New people", number(report.new_people)),
    figure(
      isDryRun ? "Rows to skip" : "Rows skipped",
      number(report.skipped),
      platforms.length > 0 && `Other platforms: ${platforms.join(", ")}`,
    ),
  );
}

/**
 * @param {ImportReport} report
 * @returns {Child}
 */
export function lineCards({ errors, warnings, skipped, other_platforms: platforms }) {
  const broken = Object.values(platforms).reduce((rest, rows) => rest - rows, skipped);
  const hint = broken > errors.length ? `The first ${number(errors.length)} of ${count(broken, "row")}.` : "";
  return [lines("Skipped rows", hint, errors), lines("Values left out", "The rest of each row counts.", warnings)];
}

/** @type {(title: string, hint: string, items: ImportError[]) => Child} */
const lines = (title, hint, items) =>
  items.length > 0 &&
  card(
    title,
    { hint },
    h(
      "div",
      { class: "import-lines", tabindex: 0, role: "group", "aria-label": `${title}, by line` },
      table(
        [
          { title: "Line", kind: "number", cell: ({ line }) => number(line) },
          { title: "Why", kind: "main", cell: ({ reason }) => prose(reason) },
        ],
        items,
      ),
    ),
  );
