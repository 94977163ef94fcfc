// The Share dialog. It asks the server what each link would do before it offers it.

import { call } from "../net/http.js";
import { openDialog } from "../ui/controls.js";
import { contextOf, count, desktopCommand, duration, find, onClick, write } from "../ui/page.js";
import { abilities } from "./rights.js";

const STRANGERS_ROLES = new Map([["open", "editor"], ["draw", "painter"], ["watch", "viewer"]]);
const OWN_COMPUTER = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @typedef {{ title: string, token: string | null, terms: Pick<Invitation, "role"> & Partial<Invitation> }} Link */

export class Sharing {
  #choice = find("#grant", HTMLSelectElement);
  #withPlace = find("#with-place", HTMLInputElement);
  /** @type {Link[]} Those that were made in this tab, and the one that it came by. A token cannot be asked for again. */
  #invitations = [];
  /** @type {Link[]} */
  #links = [];
  #encoded = "";
  #session;
  #camera;

  /**
   * @param {Parts["session"]} session
   * @param {Parts["camera"]} camera
   * @param {Parts["rights"]} rights
   */
  constructor(session, camera, rights) {
    this.#session = session;
    this.#camera = camera;
    onClick("#share", () => (session.connection.isLive ? this.#open() : rights.explain()));
    this.#choice.addEventListener("change", () => this.#show());
    this.#withPlace.addEventListener("change", () => this.#show());
    for (const type of /** @type {const} */ (["settings", "new_role"])) session.on(type, () => this.#isOpen && this.#offer(this.#chosen?.token));
    // The time that a link has left runs down.
    setInterval(() => this.#isOpen && (this.#links.some(hasExpired) ? this.#offer(this.#chosen?.token) : this.#describe()), 1000);
    for (const name of ["link", "command"]) {
      onClick(`#copy-${name}`, async () => write(`#copy-${name}`, (await copy(find(`#${name}`, HTMLElement))) ? "Copied" : "Press Ctrl+C"));
    }
  }

  /** @param {Link} link */
  add(link) {
    this.#invitations.unshift(link);
    this.#offer(link.token);
    find("#sharing-title", HTMLElement).scrollIntoView();
  }

  /** @param {Invitation[]} listed All that the board has. */
  keepOnly(listed) {
    this.#invitations = this.#invitations.filter(({ terms }) => listed.some(({ id, closed }) => id === terms.id && !closed));
    this.#offer(this.#chosen?.token);
  }

  get #isOpen() {
    return find("#sharing", HTMLDialogElement).open;
  }

  get #chosen() {
    return this.#links[this.#choice.selectedIndex];
  }

  async #open() {
    const token = this.#session.tokens.link.get();
    /** @type {BoardInfo | null} The admin token, and a link that has lapsed, are no invitation. */
    const board = token ? await call(new URL(location.pathname, location.href), token).catch(() => null) : null;
    this.#invitations = this.#invitations.filter((link) => link.token !== token && this.#session.isHost);
    // A host's own link is too much to hand over by default, and they can make a lesser one.
    if (board?.invitation && board.invitation.role !== "host") this.#invitations.push({ title: "The invitation that you came by", token, terms: board.invitation });
    this.#offer(null);
    openDialog("#sharing");
    this.#session.announce({ type: "sharing" });
  }

  /** @param {string | null | undefined} wanted The token of the one to show. A host's shows only if it is asked for. */
  #offer(wanted) {
    const { settings, isHidden, isHost } = this.#session;
    const role = /** @type {Role | undefined} */ (isHidden ? undefined : STRANGERS_ROLES.get(settings?.access ?? ""));
    const invitations = this.#invitations.filter((link) => !hasExpired(link) && (link.terms.role !== "host" || link.token === wanted));
    this.#links = [...(role ? [{ title: "The board's address", token: null, terms: { role } }] : []), ...invitations];
    this.#choice.replaceChildren(...this.#links.map(({ title, token }) => new Option(title, title, false, token === wanted)));
    this.#choice.hidden = this.#links.length < 2;
    write("#no-link", `This board is private. ${isHost ? "Make a link to let someone in." : "Ask a host for a link to pass on."}`);
    this.#show();
  }

  #show() {
    const link = this.#chosen;
    find("#offer", HTMLElement).hidden = !link;
    find("#no-link", HTMLElement).hidden = Boolean(link);
    const url = new URL(location.pathname, location.href);
    if (link?.token) url.searchParams.set("token", link.token);
    if (this.#withPlace.checked) {
      const { screen, zoom } = this.#camera;
      const place = { ...this.#camera.cellAt({ x: screen.w / 2, y: screen.h / 2 }), zoom: Number(zoom.toPrecision(3)) };
      for (const [name, value] of Object.entries(place)) url.searchParams.set(name, String(value));
    }
    write("#link", link ? url.href : "");
    write("#command", link ? desktopCommand(url.href) : "");
    for (const name of ["link", "command"]) write(`#copy-${name}`, "Copy");
    this.#describe();
    // On a projector, a host's code would be anyone's.
    this.#encode(link && link.terms.role !== "host" ? url.href : "");
  }

  #describe() {
    const terms = this.#chosen?.terms;
    if (!terms) return write("#grants", "");
    const left = terms.expires && terms.expires - Date.now() / 1000;
    const sentences = [
      `Whoever opens this link ${abilities(terms.role)}.`,
      terms.role === "host" && "Keep it to yourself, somewhere safe: a browser may forget who you are.",
      terms.role !== "host" && this.#session.settings?.guests_watch && "For now, though, every guest only watches.",
      left && `It expires in ${duration(left)}.`,
      terms.uses && `It admits ${count(terms.uses - (terms.used ?? 0), "more player")}.`,
      OWN_COMPUTER.test(location.hostname) && "It works only on this computer.",
    ];
    return write("#grants", sentences.filter(Boolean).join(" "));
  }

  /** @param {string} link */
  async #encode(link) {
    const canvas = find("#qr", HTMLCanvasElement);
    if (link === this.#encoded) return;
    this.#encoded = link;
    // It takes its room at once, so that no control moves when it comes.
    Object.assign(canvas, { width: 1, height: 1, hidden: !link });
    /** @type {{ rows: string[] } | null} */
    const code = link ? await call(new URL("../qr", location.href), null, { method: "POST", body: link }).catch(() => null) : null;
    if (!code || link !== this.#encoded) return;
    Object.assign(canvas, { width: code.rows.length, height: code.rows.length });
    const context = contextOf(canvas);
    code.rows.forEach((row, y) => [...row].forEach((module, x) => {
      context.fillStyle = module === "1" ? "#000" : "#fff";
      context.fillRect(x, y, 1, 1);
    }));
  }
}

/** @param {Link} link */
function hasExpired({ terms }) {
  return (terms.expires ?? Infinity) <= Date.now() / 1000;
}

/**
 * Selects an element's text, and returns whether that is now on the clipboard.
 * @param {HTMLElement} element
 */
async function copy(element) {
  getSelection()?.selectAllChildren(element);
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    return true;
  } catch {
    // A page that is served without TLS has no `clipboard`.
    return document.execCommand("copy");
  }
}
