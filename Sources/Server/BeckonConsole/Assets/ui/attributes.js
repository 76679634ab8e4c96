/** @typedef {"string" | "number" | "bool" | "date" | "list"} AttributeType */
/** @typedef {{name: string, type: AttributeType | null, server_only: boolean}} Attribute */

/** @type {Record<AttributeType, {title: string, example: string}>} */
export const attributeTypes = {
  string: { title: "Text", example: "007" },
  number: { title: "Number", example: "4.5" },
  bool: { title: "True or false", example: "true" },
  date: { title: "Date", example: "2026-03-05" },
  list: { title: "List", example: "red, green" },
};

/**
 * What typed text means. Text that does not fit its type stays text, for the server to refuse with the reason.
 * @param {string} text
 * @param {AttributeType | null} type
 * @param {unknown} [before] Without a type, a value that was not text is read as JSON again.
 * @returns {unknown}
 */
export function parseValue(text, type, before = "") {
  if (text.trim() === "") return null;
  if (type === "date") return text.trim();
  if (type === "string" || (type === null && typeof before === "string")) return text;
  if (type === "list" && !text.trim().startsWith("[")) {
    return text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  }
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
