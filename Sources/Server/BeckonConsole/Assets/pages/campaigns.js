import { campaignBadge } from "../campaigns/model.js";
import { timingInWords } from "../campaigns/summary.js";
import { audienceName } from "../composer/audience.js";
import { h } from "../lib/dom.js";
import { number, percent, when } from "../lib/format.js";
import { rememberQuery } from "../lib/router.js";
import { canSend } from "../lib/session.js";
import { poll } from "../lib/timing.js";
import { Catalog } from "../ui/catalog.js";
import { linkButton, segmented } from "../ui/controls.js";
import { screen, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { marketingSwitch } from "../ui/marketing.js";
import { empty, staleness } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../campaigns/model.js").Campaign} Campaign */
/** @typedef {import("../lib/types.js").Page} Page */

/** By state. */
const views = {
  "": "All",
  active: "Active",
  paused: "Paused",
  awaiting_approval: "To approve",
  ended: "Ended",
  stopped: "Stopped",
};

/**
 * @param {Page} page
 * @returns {Promise<HTMLElement>}
 */
export default async function campaignsPage(page) {
  const catalog = await Catalog.load(page.api);
  const address = page.href("campaigns", "new");
  let state = Object.keys(views).find((name) => name === page.query.get("state")) ?? "";
  const list = new PagedList({
    api: page.api,
    path: "/campaigns",
    name: "campaigns",
    draw: (campaigns) => campaignTable(page, campaigns, catalog),
    empty: () =>
      state
        ? empty("No campaign is in this state")
        : empty(
            "No campaigns yet",
            "A campaign sends on a schedule or after an event, and can test variants against each other.",
            canSend(page.app) && linkButton("Plan a campaign", address),
          ),
  }).load({ state });
  const stale = staleness();
  poll(
    page.signal,
    () => 3,
    () => list.refresh(),
    stale.report,
  );
  const { pauser, banner } = marketingSwitch(page, catalog.rules);
  return screen(
    "Campaigns",
    { actions: canSend(page.app) && [pauser, linkButton("New campaign", address, { icon: "add", kind: "primary" })] },
    stale.element,
    banner,
    segmented("Show", views, state, (chosen) => {
      state = chosen;
      rememberQuery({ state });
      list.load({ state });
    }),
    list.element,
  );
}

/**
 * @param {Page} page
 * @param {Campaign[]} campaigns
 * @param {Catalog} catalog
 * @returns {HTMLElement}
 */
function campaignTable(page, campaigns, catalog) {
  return table(
    [
      {
        title: "Campaign",
        kind: "main",
        cell: (campaign) =>
          h(
            "a",
            { href: page.href("campaigns", campaign.id), "data-focus": campaign.id },
            twoLines(campaign.name, `${audienceName(campaign.to, catalog)} · ${timingInWords(campaign.when)}`),
          ),
      },
      { title: "State", cell: campaignBadge },
      { title: "Entered", kind: "number optional", cell: ({ counts }) => number(counts.entered) },
      { title: "Opened", kind: "number optional", cell: ({ counts }) => percent(counts.opened, counts.accepted) },
      {
        title: "Next",
        kind: "optional",
        cell: ({ state, next_at: next }) => (next && state === "active" ? when(next) : "–"),
      },
    ],
    campaigns,
  );
}
