import { Editable, pick } from "../composer/editable.js";
import { entries } from "../composer/entries.js";
import { Fields, required } from "../composer/fields.js";
import { zoneNames } from "../lib/clock.js";
import { h, refill } from "../lib/dom.js";
import { check, field, select } from "../ui/controls.js";
import { form } from "../ui/form.js";
import { card } from "../ui/layout.js";
import { toast } from "../ui/toast.js";

/** @typedef {import("../composer/fields.js").AnyFields} AnyFields */
/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * @param {import("../lib/types.js").Page} page
 * @param {import("../ui/catalog.js").SendingRules} settings
 * @returns {HTMLElement}
 */
export function sendingRulesCard(page, settings) {
  const edits = new Editable();
  const rules = new Fields(page, edits, pick(settings, ["time_zone", "quiet_hours", "caps", "send_rate"]));
  const fields = h("div", { class: "stack" });
  const draw = () =>
    refill(
      fields,
      quietHours(rules),
      h("h3", {}, "Frequency caps"),
      h("p", { class: "hint" }, "A person who has reached any cap is skipped. Several devices count once."),
      entries(rules, "caps", {
        most: 5,
        isOrdered: false,
        title: (_, index) => `Cap ${index + 1}`,
        makers: { "Add a cap": () => ({ limit: 2, days: 1 }) },
        draw: capFields,
      }),
      h(
        "div",
        { class: "columns" },
        rules.choice("Time zone for devices that gave none", "time_zone", zoneNames(rules.holder.time_zone)),
        rules.number("Pushes a minute, at most", "send_rate", "No limit", "For all marketing together."),
      ),
    );
  edits.addEventListener("restructure", draw);
  draw();
  const save = async () => {
    await page.api.send("PATCH", "/settings", { quiet_hours: null, caps: [], send_rate: null, ...rules.holder });
    toast("Saved.");
  };
  return card(
    "Sending rules",
    { hint: "For every campaign and message that is not transactional." },
    form({ label: "Save sending rules", kind: "", action: save }, fields),
  );
}

/**
 * @param {AnyFields} rules
 * @returns {Child}
 */
function quietHours(rules) {
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const onchange = ({ target }) => {
    rules.set("quiet_hours", target.checked ? { from: "21:00", until: "08:00" } : undefined);
    rules.composition.restructured();
  };
  const hours = rules.holder.quiet_hours && rules.within("quiet_hours");
  return [
    check(
      "Quiet hours",
      { checked: Boolean(hours), onchange, "data-focus": "quiet_hours" },
      { hint: "On each device’s own clock. A push waits until they end, unless it expires first." },
    ),
    hours &&
      h(
        "div",
        { class: "columns" },
        required(hours.string("Quiet from", "from", { type: "time" })),
        required(hours.string("Quiet until", "until", { type: "time" })),
      ),
  ];
}

/**
 * @param {AnyFields} cap
 * @returns {Child}
 */
function capFields(cap) {
  const unit = "hours" in cap.holder ? "hours" : "days";
  const control = select({ days: "Calendar days", hours: "Rolling hours" }, unit, { "data-focus": cap.path });
  control.addEventListener("change", () => {
    const length = cap.holder[unit] || 1;
    cap.set(unit, undefined);
    cap.set(control.value, unit === "days" ? length * 24 : Math.ceil(length / 24));
    cap.composition.restructured();
  });
  return h(
    "div",
    { class: "columns" },
    required(cap.number("Most messages", "limit")),
    required(cap.number("Within", unit)),
    field("Counted in", control),
  );
}
