import { badge } from "./states.js";

/**
 * @typedef {string | Record<string, string>} Text One for everybody, or one for each language.
 *
 * @typedef {object} Topic
 * @property {string} name
 * @property {Text} title
 * @property {Text | null} description
 * @property {string | null} default_language
 * @property {boolean} marketing
 * @property {number} position
 * @property {boolean} archived
 */

/** @type {(text: Text | null, topic: Topic) => string} In the topic's default language. */
export const topicText = (text, topic) =>
  typeof text === "string" ? text : (text?.[topic.default_language ?? "en"] ?? Object.values(text ?? {})[0] ?? "");

/** @type {(topic: Topic) => string} */
export const topicTitle = (topic) => topicText(topic.title, topic);

/** @type {(topic: {marketing: boolean}) => HTMLElement} */
export const topicKind = ({ marketing }) => (marketing ? badge("Opt-in", "accent") : badge("Opt-out"));
