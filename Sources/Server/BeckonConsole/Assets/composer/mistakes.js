import { prose } from "../lib/format.js";
import { clearProblem, markProblem } from "../ui/form.js";
import { notice } from "../ui/states.js";

/** @typedef {{field: string, detail: string}} Problem */

/** Shows what is wrong with a message at its field. One that is merely empty is marked only on trying to send. */
export class Mistakes {
  #editor;
  /** Whether the mark is one that sending put there, which a late preview must leave alone. */
  #isPointing = false;

  /**
   * @param {HTMLElement} editor
   * @param {import("./editable.js").Editable} composition
   */
  constructor(editor, composition) {
    this.#editor = editor;
    composition.addEventListener("change", () => (this.#isPointing = false));
  }

  /**
   * Marks a field and gives it the focus. Without such a field it throws the problem, for the caller to show.
   * @param {Problem} problem
   * @returns {void}
   */
  pointTo({ field, detail }) {
    clearProblem(this.#editor);
    const control = markProblem(this.#editor, field, plainly(detail));
    this.#isPointing = Boolean(control);
    if (!control) throw new Error(detail);
    control.focus();
  }

  /**
   * @param {Problem | null} problem Of the latest preview.
   * @returns {HTMLElement | null} What to say beside the preview.
   */
  follow(problem) {
    if (this.#isPointing) return problem && notice("bad", prose(plainly(problem.detail)));
    clearProblem(this.#editor);
    if (!problem) return null;
    const control = markProblem(this.#editor, problem.field, problem.detail);
    const isTyped = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement;
    if (isTyped && control.value !== "") return notice("bad", prose(problem.detail));
    clearProblem(this.#editor);
    const label = isTyped && isOmission(problem.detail) && control.labels?.[0]?.textContent;
    return notice("", label ? `Fill in “${label}”.` : prose(plainly(problem.detail)));
  }
}

/**
 * Only the browser knows of a half-typed date, which would otherwise count as no date.
 * @param {HTMLElement} root
 * @returns {Problem | null} The first field that is required and empty, or that cannot be read.
 */
export function unfinishedField(root) {
  /** @type {HTMLInputElement | null} */
  const control = root.querySelector(":is(input, select):invalid");
  const field = control?.closest("[data-field]")?.getAttribute("data-field");
  if (!control || !field) return null;
  const omission = control.localName === "select" ? "Choose one." : "Fill this in.";
  return { field, detail: control.validity.valueMissing ? omission : control.validationMessage };
}

/** @type {(detail: string) => boolean} */
const isOmission = (detail) => /^`[^`]+` (is required|must be a string, or an object)/.test(detail);

/**
 * The API words what is missing for programmers.
 * @param {string} detail
 * @returns {string}
 */
function plainly(detail) {
  if (!isOmission(detail)) return detail;
  return detail.startsWith("`in_app.layout` ") ? "Choose a template." : "Fill this in.";
}
