import { fill, h } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { Catalog } from "../ui/catalog.js";
import { button } from "../ui/controls.js";
import { screen } from "../ui/layout.js";
import { marketingBanner } from "../ui/marketing.js";
import { toast } from "../ui/toast.js";
import { missingValuesWarning } from "./attributes.js";
import { audienceCard } from "./audience.js";
import { Composition, isObject } from "./composition.js";
import { deliveryCard } from "./delivery.js";
import { Draft } from "./draft.js";
import { contentOf } from "./editable.js";
import { Fields } from "./fields.js";
import { listenForKeys } from "./keys.js";
import { unfinishedField } from "./mistakes.js";
import { confirmAndSend, testSender } from "./sending.js";
import { messageCard, proofread, writer } from "./writer.js";

/**
 * @param {import("../lib/types.js").Page} page
 * @returns {Promise<HTMLElement>}
 */
export default async function composerPage(page) {
  const [draft, catalog] = await Promise.all([Draft.open(page), Catalog.load(page.api)]);
  const composition = new Composition(draft.message);
  const { message } = composition;
  if (!isObject(message.to)) message.to = { everyone: true };
  const fields = new Fields(page, composition, message);

  const saveState = h("span", { class: "muted" });
  const drawSaveState = () => fill(saveState, draft.unsaved.exists ? "Not saved" : draft.id && "Saved");
  composition.addEventListener("change", () => {
    draft.keep(message);
    drawSaveState();
  });
  drawSaveState();
  const [audience, delivery] = [audienceCard(fields, catalog), deliveryCard(fields, catalog)];
  const { element, mistakes } = writer(fields, {
    above: [
      messageCard(fields, fields.string("Name", "name", { hint: "For your team. People do not see it." })),
      audience,
    ],
    below: delivery,
  });

  /** @type {(part: object) => Promise<string[] | void>} What it needs, or nothing if a mistake now has the focus. */
  const review = async (part) => {
    const { problem, needs } = await proofread(page, part);
    return problem ? mistakes.pointTo(problem) : needs;
  };
  const tester = testSender(page, async () => ((await review(contentOf(message))) ? message : undefined));
  const save = button("Save draft", async () => {
    if (await draft.save(message)) toast("The draft is saved.");
    drawSaveState();
  });
  const send = button(
    "Review and send",
    async () => {
      const unfinished = unfinishedField(audience) ?? unfinishedField(delivery);
      if (unfinished) return mistakes.pointTo(unfinished);
      const needs = await review(message);
      if (!needs) return;
      const warnings = await Promise.all([draft.interference(), missingValuesWarning(page, needs)]);
      const id = await confirmAndSend(page, message, catalog, warnings).catch((error) => {
        if (!error.field) throw error;
        mistakes.pointTo({ field: error.field, detail: error.message });
      });
      if (!id) return;
      await draft.remove();
      navigate(page.href("messages", id));
    },
    { icon: "send", kind: "primary" },
  );
  listenForKeys({ s: save, Enter: send }, page.signal);

  return screen(
    draft.id ? "Draft" : "New message",
    { beside: saveState, actions: [save, button("Send a test", tester.start), send] },
    marketingBanner(page, catalog.rules),
    draft.unsaved.notice(),
    tester.element,
    element,
  );
}
