import { fill, h, refill } from "../lib/dom.js";
import { languageName, number, personName, prose } from "../lib/format.js";
import { debounced } from "../lib/timing.js";
import { button, check, segmented, select } from "../ui/controls.js";
import { channelNames } from "../ui/messages.js";
import { idOf, pickPerson } from "../ui/people.js";
import { notice } from "../ui/states.js";
import { describe } from "../ui/toast.js";
import { lockScreen } from "./lock-screen.js";
import { Mistakes } from "./mistakes.js";
import { surface } from "./surface.js";

/** @typedef {import("./composition.js").Composition} Composition */
/** @typedef {import("../lib/types.js").Page} Page */
/** @typedef {import("../lib/types.js").Preview} Preview */

/** The message as the server's own renderer makes it, for a chosen person or language. */
export class PreviewPane {
  #controls = h("div", { class: "stack" });
  #lock = h("div");
  #screen = h("div", { class: "preview-screen" }, this.#lock);
  #notes = h("div", { class: "stack", role: "status" });
  #size = h("div");
  element = h(
    "section",
    { class: "preview stack", "aria-label": "Preview" },
    this.#controls,
    this.#screen,
    this.#size,
    this.#notes,
  );

  /** @type {import("../lib/types.js").Person | undefined} */
  #person;
  /** Empty for the person's own, or the default. */
  #language = "";
  #channel = "push";
  #carouselPage = 0;
  #isDark = false;
  /** @type {Preview | undefined} The last that had no problem. */
  #shown;
  /** @type {ReturnType<typeof surface> | undefined} */
  #surface;
  #requests = 0;
  #page;
  #composition;
  #isSent;
  #event;

  /**
   * @param {Page} page
   * @param {Composition} composition
   * @param {HTMLElement} [editor] The preview follows its focus and points to its mistakes. A sent message has none.
   * @param {() => object | undefined} [event] The properties of the event that sets the message off.
   */
  constructor(page, composition, editor, event) {
    this.#event = event;
    this.#page = page;
    this.#composition = composition;
    this.mistakes = new Mistakes(editor ?? h("div"), composition);
    this.#isSent = !editor;
    composition.addEventListener(
      "change",
      debounced(page.signal, () => this.#update()),
    );
    composition.addEventListener("restructure", () => this.#draw());
    editor?.addEventListener("focusin", ({ target }) => target instanceof HTMLElement && this.#follow(target));
    this.#draw();
    this.#update();
  }

  /**
   * @param {HTMLElement} control
   * @returns {void}
   */
  #follow(control) {
    const path = control.closest("[data-field]")?.getAttribute("data-field") ?? "";
    const channel = this.#composition.channels.find((name) => path.startsWith(name)) ?? this.#channel;
    const carouselPage = Number(path.match(/pages\[(\d+)/)?.[1] ?? this.#carouselPage);
    const language = (!this.#person && control.lang) || this.#language;
    if (channel === this.#channel && carouselPage === this.#carouselPage && language === this.#language) return;
    [this.#channel, this.#carouselPage, this.#language] = [channel, carouselPage, language];
    this.#draw();
    this.#update();
  }

  /** @returns {Promise<void>} */
  async #update() {
    const request = ++this.#requests;
    const asked = {
      message: this.#composition.message,
      person_id: this.#person && idOf(this.#person),
      language: this.#language || null,
      sent: this.#isSent,
      event: this.#event?.(),
    };
    try {
      /** @type {Preview} */
      const preview = await this.#page.api.send("POST", "/messages/preview", asked);
      if (request !== this.#requests) return;
      if (!preview.problem) this.#shown = preview;
      this.#screen.classList.toggle("outdated", Boolean(preview.problem));
      this.#drawScreen();
      this.#drawNotes(preview);
    } catch (error) {
      if (request === this.#requests) fill(this.#notes, notice("warning", ["No preview: ", prose(describe(error))]));
    }
  }

  /** @returns {void} */
  #draw() {
    const { channels, languages } = this.#composition;
    if (!channels.includes(this.#channel)) this.#channel = channels[0] ?? "push";
    if (!languages.includes(this.#language)) this.#language = "";
    /** @type {(change: () => unknown) => () => Promise<void>} */
    const changing = (change) => async () => {
      await change();
      this.#draw();
      await this.#update();
    };
    const choosePerson = changing(async () => {
      this.#person = (await pickPerson(this.#page, "Preview as")) ?? this.#person;
      this.#language = "";
    });
    const who = button(this.#person ? `As ${personName(this.#person)}` : "Preview as a person", choosePerson, {
      icon: "account",
      kind: "grow",
    });
    who.dataset.focus = "person";
    const language = select(
      {
        "": this.#person ? "Their language" : "Default language",
        ...Object.fromEntries(languages.map((tag) => [tag, languageName(tag)])),
      },
      this.#language,
      { "aria-label": "Language of the preview", "data-focus": "language" },
    );
    language.addEventListener(
      "change",
      changing(() => (this.#language = language.value)),
    );
    const names = Object.fromEntries(Object.entries(channelNames).filter(([name]) => channels.includes(name)));

    refill(
      this.#controls,
      channels.length > 1 &&
        segmented("Preview of", names, this.#channel, (name) => changing(() => (this.#channel = name))()),
      h(
        "div",
        { class: "row tight" },
        who,
        this.#person &&
          button(
            "",
            changing(() => (this.#person = undefined)),
            { icon: "close", label: "Preview as nobody" },
          ),
      ),
      languages.length > 1 && language,
      this.#channel !== "push" &&
        check("Dark appearance", {
          checked: this.#isDark,
          "data-focus": "dark",
          onchange: changing(() => (this.#isDark = !this.#isDark)),
        }),
    );
    this.#drawScreen();
  }

  /** @returns {void} */
  #drawScreen() {
    const { push = null, inbox, in_app: layout, language } = this.#shown ?? {};
    const environment = {
      language: language ?? this.#composition.languages[0],
      dark: this.#isDark,
      insets: { top: 44, right: 0, bottom: 24, left: 0 },
    };
    const usesSurface = (this.#channel === "inbox" && inbox) || (this.#channel === "in_app" && layout);
    this.#lock.hidden = Boolean(usesSurface);
    this.#screen.classList.toggle("dark", this.#isDark);
    if (this.#surface) this.#surface.element.hidden = !usesSurface;
    if (!usesSurface)
      return void fill(
        this.#lock,
        lockScreen(this.#page.app.name, this.#channel === "push" && !this.#composition.isPushUnwritten ? push : null),
      );

    if (!this.#surface) this.#screen.append((this.#surface = surface(this.#page.signal)).element);
    if (this.#channel === "inbox" && inbox) {
      const message = {
        show: "inbox",
        messages: [inbox],
        state: "ready",
        has_more: false,
        open: inbox.id,
        environment,
      };
      this.#surface.show(message, [inbox.icon_url, inbox.image_url]);
    } else if (layout) {
      const urls = layout.pages.flatMap((/** @type {{blocks: {url?: string}[]}} */ page) =>
        page.blocks.map((block) => block.url),
      );
      this.#surface.show(
        { show: "in_app", layout, page: Math.min(this.#carouselPage, layout.pages.length - 1), environment },
        urls,
      );
    }
  }

  /**
   * @param {Preview} preview
   * @returns {void}
   */
  #drawNotes({ problem, skipped, shortened, bytes, limit, sizes }) {
    const advice = this.mistakes.follow(problem);
    const skip =
      skipped?.reason === "missing_value"
        ? `they have no \`${skipped.detail}\`, and it has no default`
        : skipped?.reason;
    fill(
      this.#notes,
      advice,
      this.#person && skip && notice("warning", prose(`${personName(this.#person)} would be skipped: ${skip}.`)),
      shortened && notice("warning", "With this person’s values it is too large, so its text is cut to fit."),
    );

    const largest = sizes.reduce((most, size) => (size.bytes > most.bytes ? size : most), { language: null, bytes });
    const where = largest.language && sizes.length > 1 ? `, in ${languageName(largest.language)}` : "";
    fill(
      this.#size,
      largest.bytes > 0 &&
        limit > 0 &&
        h(
          "label",
          { class: "meter" },
          h("meter", { max: limit, high: limit * 0.9, optimum: 0, value: largest.bytes }),
          `${number(largest.bytes)} of ${number(limit)} bytes${where}`,
        ),
    );
  }
}
