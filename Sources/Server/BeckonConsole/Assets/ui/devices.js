import { words } from "../lib/format.js";
import { badge } from "./states.js";

/** @typedef {import("../lib/types.js").Device} Device */

/** @type {Record<string, string>} */
export const statuses = {
  active: "Reachable",
  no_token: "No push token",
  unsubscribed: "Opted out",
  permission_denied: "Notifications off",
  token_unregistered: "App removed",
  token_refused: "Token refused",
  revoked: "Revoked",
};

/** @type {(status: string) => string} */
export const statusName = (status) => statuses[status] ?? words(status);

/** @type {(device: Device) => HTMLElement} */
export const statusBadge = ({ status }) => badge(statusName(status), status === "active" ? "good" : "");

/** @type {(device: Device) => string} */
export const deviceName = ({ facts, imported }) => facts.model ?? (imported ? "Imported device" : "Device");

/** @type {(device: Device) => string} */
export const deviceDetails = ({ id, facts, language, time_zone: zone, environment }) =>
  [
    id,
    facts.os_version && `iOS ${facts.os_version}`,
    facts.app_version && `app ${facts.app_version}`,
    language,
    zone,
    environment === "sandbox" && "development build",
  ]
    .filter(Boolean)
    .join(" · ");
