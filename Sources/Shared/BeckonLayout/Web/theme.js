import { Palette } from "./color.js";
import { directionOf } from "./direction.js";
import { environment, paint } from "./environment.js";

/**
 * @param {unknown} font
 * @returns {string} A value of `font-family` that names it, or an empty one.
 */
function fontFamily(font) {
  if (typeof font !== "string" || !/^[\p{L}\p{N} ._-]+$/u.test(font)) return "";
  return `${/^ui-(rounded|serif|monospace)$/.test(font) ? font : `"${font}"`}, var(--system-font)`;
}

/**
 * Gives a view that fills the page the app's look, and the reader's direction.
 * @param {HTMLElement} node
 * @param {import("./types.js").Theme | undefined} theme
 */
export function applyTheme(node, theme) {
  node.dir = directionOf(environment.language);
  node.style.fontFamily = fontFamily(theme?.font);
  paint(node, (isDark) => new Palette(theme ?? {}, isDark, "#000000").properties);
}
