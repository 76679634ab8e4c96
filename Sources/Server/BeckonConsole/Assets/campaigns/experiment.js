import { entries } from "../composer/entries.js";
import { required } from "../composer/fields.js";
import { units } from "../lib/clock.js";
import { h } from "../lib/dom.js";
import { card } from "../ui/layout.js";
import { mostVariants } from "./model.js";
import { eventFields, optionalEvent } from "./timing.js";

/** @typedef {import("./timing.js").Fields} Fields */

/**
 * @param {Fields} campaign
 * @returns {HTMLElement}
 */
export function experimentCard(campaign) {
  const plan = campaign.composition;
  const isSplit = plan.variants.length > 1 || plan.variants[0].weight === 0;
  const variants = entries(campaign, "variants", {
    fewest: 1,
    most: mostVariants,
    isOrdered: false,
    title: (_, index) => `Variant ${index + 1}`,
    makers: { "Add a variant": () => plan.newVariant() },
    draw: (variant) =>
      h(
        "div",
        { class: "columns" },
        required(variant.string("Variant’s name", "name")),
        required(variant.number("Weight", "weight")),
      ),
  });
  // One variant is simply the message.
  if (!isSplit) variants.querySelector(".entry")?.remove();
  return card(
    "Experiment",
    { hint: "Compare versions of the message with each other, or with sending nothing. A person stays in one group." },
    variants,
    isSplit &&
      plan.saved &&
      h("p", { class: "hint" }, "A variant that people are in cannot be removed or renamed. Give it a weight of 0."),
    h(
      "div",
      { class: "columns" },
      campaign.number("Percent held out", "holdout", 0, "They get nothing, which shows what the campaign adds."),
    ),
    optionalEvent(campaign, "conversion", {
      label: "Measure conversions",
      start: { window: 3 * units.day },
      draw: (conversion) => [
        eventFields(conversion, "Conversion event"),
        h(
          "div",
          { class: "columns" },
          required(conversion.duration("Counts within", "window", { hint: "Of entering the campaign." })),
          conversion.string("Revenue property", "revenue", { hint: "The event’s amount, such as total. Optional." }),
        ),
      ],
    }),
  );
}
