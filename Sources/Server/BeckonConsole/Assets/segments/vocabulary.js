import { date, reportName } from "../lib/format.js";

/**
 * The first page of each list. Names that are not among them can still be typed.
 * @param {import("../lib/api.js").API} api
 * @returns {Promise<import("./model.js").Vocabulary>}
 */
export async function loadVocabulary(api) {
  /** @type {(path: string, name: string, limit?: number) => Promise<any[]>} */
  const first = async (path, name, limit = 1000) => (await api.get(path, { limit }))[name];
  const [attributes, tags, events, topics, messages, campaigns] = await Promise.all([
    first("/attributes", "attributes"),
    first("/tags", "tags"),
    first("/events/names", "events"),
    first("/topics", "topics"),
    first("/messages", "messages", 100),
    first("/campaigns", "campaigns", 100),
  ]);
  return {
    attributes,
    tags: tags.map(({ name }) => name),
    events: events.map(({ name }) => name),
    topics: topics.filter(({ archived }) => !archived).map(({ name }) => [name, name]),
    messages: messages.map((report) => [report.id, `${reportName(report)} (${date(report.created_at)})`]),
    campaigns: campaigns.map(({ id, name }) => [id, name]),
  };
}
