import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { button, field, input, select } from "../ui/controls.js";
import { copyable, showOnce } from "../ui/copy.js";
import { ask, confirm, dialog } from "../ui/dialog.js";
import { card, screen, twoLines } from "../ui/layout.js";
import { PagedList } from "../ui/list.js";
import { scopePicker } from "../ui/scopes.js";
import { badge, empty } from "../ui/states.js";
import { table } from "../ui/table.js";

/** @typedef {import("../lib/types.js").Page} Page */

/**
 * @typedef {object} Key
 * @property {string} id
 * @property {"app" | "secret"} kind
 * @property {string | null} name
 * @property {string} hint
 * @property {string | null} key Only of a public one.
 * @property {string[] | null} scopes Null if it is not limited.
 * @property {string} created_at
 * @property {string | null} revoked_at
 */

const kinds = { secret: "Secret key", app: "App key" };
const consequences = {
  secret: "A backend that uses it is refused at once.",
  app: "New installs of a build that holds it cannot register. Devices that already have keep working.",
};

/** @type {(key: Key) => string} */
const reach = ({ kind, scopes }) => (kind === "app" ? "registers devices" : (scopes?.join(", ") ?? "every scope"));

/**
 * @param {Page} page
 * @returns {HTMLElement}
 */
export default function keysPage({ api }) {
  /** @type {(key: string) => unknown} */
  const showPublic = (key) => dialog("App key", () => copyable("Public, and safe to ship in the app", key));
  const create = async () => {
    const kind = select({ secret: "Secret key, for a backend", app: "App key, to ship in the app" }, "secret", {
      name: "kind",
    });
    const scopes = scopePicker();
    kind.addEventListener("change", () => (scopes.element.hidden = kind.value !== "secret"));
    /** @type {(values: Record<string, any>) => Promise<any>} */
    const action = ({ name }) =>
      api.send("POST", "/keys", { name, kind: kind.value, scopes: scopes.element.hidden ? null : scopes.chosen() });
    const created = await ask(
      "New key",
      { label: "Create key", action },
      field("Name", input({ name: "name", required: true }), { hint: "Where it is used, such as “Order service”." }),
      field("Kind", kind),
      scopes.element,
    );
    if (!created) return;
    list.load();
    if (kind.value === "app") showPublic(created.value.key);
    else showOnce("Your new key", "Store it now: it is not shown again.", { "Secret key": created.value.key });
  };
  /** @type {(key: Key) => Promise<unknown>} */
  const revoke = async ({ id, kind }) =>
    (await confirm("Revoke this key?", consequences[kind], "Revoke", () => api.send("DELETE", path`/keys/${id}`))) &&
    list.load();

  /** @type {PagedList<Key>} */
  const list = new PagedList({
    api,
    path: "/keys",
    name: "keys",
    draw: (keys) =>
      table(
        [
          {
            title: "Key",
            kind: "main wrapping",
            cell: (key) => twoLines(key.name ?? kinds[key.kind], `bk_${key.kind}_…${key.hint} · ${reach(key)}`),
          },
          { title: "Created", kind: "optional", cell: (key) => when(key.created_at) },
          {
            title: "Actions",
            kind: "controls",
            cell: (key) =>
              key.revoked_at
                ? badge("Revoked")
                : [
                    key.key &&
                      button("Show", () => void showPublic(key.key ?? ""), {
                        kind: "quiet small",
                        label: `Show …${key.hint}`,
                      }),
                    button("Revoke", () => revoke(key), { kind: "quiet small", label: `Revoke …${key.hint}` }),
                  ],
          },
        ],
        keys,
      ),
    empty: () => empty("No keys"),
  });
  return screen(
    "Keys",
    { actions: button("New key", create, { icon: "add", kind: "primary" }) },
    h(
      "p",
      { class: "muted" },
      "An app key only lets an install register. Keep a secret key private, and limit it to what its backend needs.",
    ),
    list.load().element,
    card("Identity secret", {
      hint: "Your backend signs the proofs of who a person is with it. It is shown only when it is made.",
      actions: button("Replace it", () => replaceIdentitySecret(api)),
    }),
    copyable("Your backend’s address for this app", location.origin + api.prefix),
  );
}

/**
 * @param {import("../lib/api.js").API} api
 * @returns {Promise<void>}
 */
async function replaceIdentitySecret(api) {
  const made = await ask(
    "Replace the identity secret?",
    { label: "Replace", kind: "danger", action: () => api.send("POST", "/identity-secret") },
    h("p", {}, "Nobody can log in, or unlock their inbox, until your backend signs with the new one. Pushes go on."),
  );
  if (made)
    showOnce("The new secret", "Store it now: it is not shown again.", {
      "Identity secret": made.value.identity_secret,
    });
}
