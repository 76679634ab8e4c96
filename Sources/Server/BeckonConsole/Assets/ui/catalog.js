import { topicTitle } from "./topics.js";

/** @typedef {import("./topics.js").Topic} Topic */
/** @typedef {{limit: number, days?: number, hours?: number}} Cap */

/**
 * The part of an app's settings that holds marketing back.
 * @typedef {object} SendingRules
 * @property {string} time_zone
 * @property {{from: string, until: string} | null} quiet_hours
 * @property {Cap[]} caps
 * @property {number | null} send_rate
 * @property {boolean} marketing_paused
 */

/** What a message or a campaign can name, and the rules that it is sent under. */
export class Catalog {
  /**
   * @param {{id: string, name: string}[]} segments
   * @param {Topic[]} topics
   * @param {SendingRules} rules
   */
  constructor(segments, topics, rules) {
    this.segments = segments;
    this.topics = topics;
    this.rules = rules;
  }

  /**
   * @param {import("../lib/api.js").API} api
   * @returns {Promise<Catalog>}
   */
  static async load(api) {
    const parts = await Promise.all([
      api.all("/segments", "segments"),
      api.all("/topics", "topics"),
      api.get("/settings"),
    ]);
    return new Catalog(...parts);
  }

  /** @type {(id: string) => string | undefined} Nothing if it was deleted. */
  segmentName = (id) => this.segments.find((segment) => segment.id === id)?.name;

  /** @type {(name: string) => Topic | undefined} */
  topic = (name) => this.topics.find((topic) => topic.name === name);

  /** @type {(name: string) => string} */
  topicTitle = (name) => {
    const topic = this.topic(name);
    return topic ? topicTitle(topic) : name;
  };
}
