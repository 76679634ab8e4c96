import { APIError, credentials } from "./api.js";

/** @typedef {{name: string, target: string, example: string | null}} ImportColumn */
/** @typedef {{line: number, reason: string}} ImportError */
/** @typedef {{phase: string, done: number, total: number}} ImportProgress */

/**
 * @typedef {object} ImportReport
 * @property {number} imported
 * @property {number} skipped
 * @property {number} new_people
 * @property {number} new_devices
 * @property {Record<string, number>} other_platforms
 * @property {ImportError[]} errors
 * @property {ImportError[]} warnings
 * @property {string} source
 * @property {ImportColumn[]} columns
 * @property {string} [refusal]
 */

/**
 * Sends a file to be imported, and follows its progress. `fetch` cannot tell how much of an upload has gone.
 * @param {string} prefix
 * @param {File} file
 * @param {Record<string, string>} options Those that are empty are left out.
 * @param {(progress: ImportProgress) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<ImportReport>}
 */
export function importFile(prefix, file, options, onProgress, signal) {
  const given = Object.entries(options).filter(([, value]) => value);
  const query = given.map(([name, value]) => `&${name}=${encodeURIComponent(value)}`).join("");
  const request = new XMLHttpRequest();
  request.open("POST", `${prefix}/devices/import?progress=true${query}`);
  request.setRequestHeader("X-CSRF-Token", credentials.csrfToken);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.upload.onprogress = ({ loaded, total }) => onProgress({ phase: "reading", done: loaded, total });
  request.onprogress = () => {
    const line = lastLine(request.responseText);
    if (line.phase) onProgress(line);
  };
  signal.addEventListener("abort", () => request.abort());
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      const line = lastLine(request.responseText);
      if (line.report) return resolve(line.report);
      const detail =
        request.status >= 400
          ? `The server answered with status ${request.status}.`
          : "The file could not be sent to its end. Check your connection and choose the file again.";
      reject(new APIError({ status: request.status, detail, ...(line.problem ?? line) }));
    };
    request.send(file);
  });
}

/**
 * @param {string} text
 * @returns {any} The last line that is complete.
 */
function lastLine(text) {
  const end = text.lastIndexOf("\n");
  try {
    return JSON.parse(text.slice(text.lastIndexOf("\n", end - 1) + 1, end));
  } catch {
    return {};
  }
}
