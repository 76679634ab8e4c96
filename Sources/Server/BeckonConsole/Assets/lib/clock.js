import { count, date } from "./format.js";

/** Their lengths in seconds. */
export const units = { second: 1, minute: 60, hour: 3600, day: 86_400 };

/** @type {(seconds: number) => [string, number]} The largest unit that divides it. */
export const unitOf = (seconds) =>
  Object.entries(units)
    .reverse()
    .find(([, length]) => seconds % length === 0) ?? ["second", 1];

/**
 * @param {number} seconds
 * @returns {string} Such as “90 minutes”.
 */
export function span(seconds) {
  const [name, length] = unitOf(seconds);
  return count(seconds / length, name);
}

export const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @type {(zone: string) => string} */
export const zoneName = (zone) => zone.replaceAll("_", " ");

/**
 * @param {string} [chosen] Offered even if the browser knows it by another name.
 * @returns {Record<string, string>} Labels by name.
 */
export function zoneNames(chosen) {
  /** @type {string[]} */
  const known = /** @type {any} */ (Intl).supportedValuesOf("timeZone");
  const zones = [ownZone, "UTC", ...[...known, chosen ?? "UTC"].sort()];
  return Object.fromEntries(zones.map((zone) => [zone, zoneName(zone)]));
}

/** @type {(time: Date) => string | undefined} What the user's clock shows then, as a `datetime-local` field has it. */
export const wallClock = (time) => new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);

/** @returns {Date} Nine o'clock, for the user. */
export function tomorrowMorning() {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1, 9);
}

/** @type {Intl.DateTimeFormatOptions} */
const inFull = { weekday: "short", day: "numeric", month: "short", year: "numeric", timeZoneName: "short" };

/** @type {(time: string) => string} With its weekday and the user's zone, since a mistake in either is costly. */
export const instant = (time) => date(time, { ...inFull, hour: "numeric", minute: "2-digit" });

/** @type {(local: string) => string} A time on the clock of no zone in particular. */
export const wallTime = (local) =>
  date(`${local}Z`, { ...inFull, hour: "numeric", minute: "2-digit", timeZone: "UTC", timeZoneName: undefined });
