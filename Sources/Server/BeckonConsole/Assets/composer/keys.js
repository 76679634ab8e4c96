/**
 * @param {Record<string, HTMLElement>} buttons By the key that presses each, with Ctrl or ⌘.
 * @param {AbortSignal} signal
 * @returns {void}
 */
export function listenForKeys(buttons, signal) {
  for (const [key, control] of Object.entries(buttons))
    control.setAttribute("aria-keyshortcuts", `Control+${key} Meta+${key}`);
  addEventListener(
    "keydown",
    (event) => {
      if (!(event.ctrlKey || event.metaKey) || !(event.key in buttons) || document.querySelector("dialog[open]"))
        return;
      event.preventDefault();
      buttons[event.key].click();
    },
    { signal },
  );
}
