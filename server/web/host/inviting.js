// A host's part of the Share dialog: who may come in, new links, a short code, and the links that there are.

import { button, duration, find, onClick, write } from "../ui/page.js";
import { confirm } from "../ui/question.js";
import { complain } from "../ui/status.js";

/**
 * @param {Parts["session"]} session
 * @param {import("../people/sharing.js").Sharing} sharing
 */
export function bindInviting(session, sharing) {
  const [access, roles] = [find("#access", HTMLSelectElement), find("#invited-role", HTMLSelectElement)];
  /** @type {{ code: string, invite: number, role: string, until: number } | null} */
  let spoken = null;

  function showAccess() {
    const { settings, isHidden } = session;
    access.value = settings?.access ?? "";
    find("#only-invited", HTMLElement).hidden = !isHidden || settings?.access === "private";
  }

  function showCode() {
    const left = spoken ? (spoken.until - Date.now()) / 1000 : 0;
    find("#spoken", HTMLElement).hidden = left <= 0;
    if (!spoken || left <= 0) return;
    write("#spoken b", spoken.code.replace(/^\d{3}/, "$& "));
    write("#spoken span", `Guests open ${new URL("..", location.href)} and type it, to come as ${spoken.role}s. It lasts ${duration(left)}.`);
  }

  async function list() {
    const invites = session.isHost && (await session.ask({ type: "invites" }))?.invites;
    if (!invites) return;
    sharing.keepOnly(invites);
    if (!invites.some(({ id }) => id === spoken?.invite)) spoken = null;
    showCode();
    // Revoking a host's link could leave the board with no host.
    find("#invites", HTMLElement).replaceChildren(...invites.filter(({ role }) => role !== "host").map((invite) => {
      const [item, words] = [document.createElement("li"), document.createElement("div")];
      words.textContent = `${invite.label ?? "Link"} for ${invite.role}s, used by ${invite.used ?? 0}${invite.closed ? ", closed" : ""}`;
      item.append(words, button("Revoke", () => revoke(invite.id)));
      return item;
    }));
  }

  /** @param {number} invite */
  async function revoke(invite) {
    if (await confirm("Revoke this link?", "It stops working, and those who came by it lose its role.", "Revoke")) await session.ask({ type: "revoke", invite });
    list();
  }

  /**
   * @param {Role} role
   * @param {string} title
   * @param {string} [label]
   */
  async function invite(role, title, label) {
    const ack = await session.ask({ type: "invite", role, label });
    if (ack?.token) sharing.add({ title, token: ack.token, terms: { role, id: ack.invite } });
    list();
  }

  session.on("settings", showAccess);
  // A restart of the server ends a code, and the page cannot tell that from any other outage.
  session.on("arrived", () => ((spoken = null), showCode()));
  session.on("sharing", () => (showAccess(), list()));
  setInterval(() => spoken && showCode(), 1000);
  access.addEventListener("change", async () => {
    await session.ask({ type: "configure", access: /** @type {Settings["access"]} */ (access.value) });
    showAccess();
  });
  onClick("#make-link", () => invite(/** @type {Role} */ (roles.value), `The new ${roles.value} link`));
  onClick("#own-link", () => invite("host", "Your own host's link", "A host's own link"));
  onClick("#make-code", async () => {
    const role = roles.value;
    const made = await session.request("/code", { method: "POST", body: JSON.stringify({ role }) }).then((reply) => reply.json()).catch(complain);
    if (made) spoken = { ...made, role, until: Date.now() + 1000 * made.expires_in };
    await list();
    find("#spoken", HTMLElement).scrollIntoView({ block: "nearest" });
  });
}
