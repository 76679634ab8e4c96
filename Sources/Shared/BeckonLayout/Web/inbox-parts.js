// What the parts of the inbox have in common. The preferences borrow from it.

import { directionOfText } from "./direction.js";
import { element, icon, write } from "./dom.js";
import { environment } from "./environment.js";

/**
 * @typedef {object} Context
 * @property {import("./types.js").Images | undefined} images
 * @property {(key: import("./words.js").Key) => string} say
 */

/**
 * @param {HTMLElement} node
 * @param {string | undefined} text
 * @param {{language?: string}} item
 */
export function writeText(node, text, item) {
  const words = typeof text === "string" ? text : "";
  write(node, words);
  node.hidden = words === "";
  node.lang = typeof item.language === "string" ? item.language : environment.language;
  node.dir = directionOfText(words, node.lang);
}

/**
 * Leaves a notice alone if it says so already, or a screen reader would read it out again.
 * @param {HTMLElement} node
 * @param {string} text
 * @param {import("./dom.js").IconName} symbol
 * @param {boolean} isAlone Whether there is no list below it.
 */
export function writeNotice(node, text, symbol, isAlone) {
  node.classList.toggle("alone", isAlone);
  if (node.textContent !== text) node.replaceChildren(...(text === "" ? [] : [icon(symbol), element("p", {}, text)]));
}

/**
 * An image that fails is hidden, and tried again at the next update.
 * @param {HTMLImageElement} image
 * @param {string | null} address
 */
export function showImage(image, address) {
  image.onload = () => (image.hidden = false);
  image.onerror = () => {
    image.hidden = true;
    image.removeAttribute("src");
  };
  if (address === image.getAttribute("src") && address !== null) return;
  if (address === null || image.hasAttribute("src")) image.hidden = true;
  // A hidden image is never near the viewport, so it would wait for ever.
  if (image.hidden) image.removeAttribute("loading");
  if (address === null) image.removeAttribute("src");
  else image.src = address;
}
