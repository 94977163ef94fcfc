// What the player may do, and how to tell them when they may not.

import { advise } from "../ui/status.js";

const RISING = ["viewer", "painter", "editor", "host"];

const ABILITIES = new Map([
  ["viewer", "can watch and chat"],
  ["painter", "can draw, and nothing more"],
  ["editor", "can draw, and run or clear the board"],
  ["host", "is a host, who can also remove players and delete the board"],
]);

/**
 * @param {string} role
 * @param {string} needed
 */
export function includes(role, needed) {
  return RISING.indexOf(role) >= RISING.indexOf(needed);
}

/**
 * Follows "Whoever opens it".
 * @param {string} role
 */
export function abilities(role) {
  return ABILITIES.get(role) ?? `has the role ${role}`;
}

/**
 * Why a player with this role cannot do what needs a higher one.
 * @param {string} role
 * @param {Settings} settings
 */
function whyNot(role, settings) {
  if (settings.guests_watch) return "You can only watch this board for now: a host has made every guest a viewer.";
  if (role === "painter") return "You can draw on this board, and nothing more. To run it, ask a host in the chat.";
  return "You can only watch this board. To draw, ask a host in the chat.";
}

/**
 * @param {string} role
 * @param {Settings} settings
 */
export function describeNewRole(role, settings) {
  if (role === "viewer") return whyNot(role, settings);
  if (role === "host") return "You are a host now.";
  return `You are ${role === "editor" ? "an" : "a"} ${role} now: you ${abilities(role)}.`;
}

/**
 * @param {LockedArea[]} locks
 * @param {You} you
 * @returns {Area[]} Those that the player may not change.
 */
export function closedAreas(locks, you) {
  const isOpen = (/** @type {LockedArea} */ { players, kind }) => players.includes(you.id) || (kind === "open_plot" && players.length === 0);
  return locks.filter((lock) => you.role !== "host" && !isOpen(lock)).flatMap(({ areas }) => areas);
}

export class Rights {
  #session;
  #moments;
  #play;

  /**
   * @param {import("../net/session.js").Session} session
   * @param {import("../past/moments.js").Moments} moments
   * @param {import("../match/play.js").Play} play
   */
  constructor(session, moments, play) {
    this.#session = session;
    this.#moments = moments;
    this.#play = play;
    session.on("you", ({ you }) => (document.body.dataset.role = you.role));
  }

  /**
   * Whether the player can now change the board in this role. Strokes are kept while the connection is being mended.
   * @param {string} role
   */
  may(role) {
    const { connection, you } = this.#session;
    const isHeard = connection.isLive || (role === "painter" && connection.state === "reconnecting" && !this.#play.match);
    return isHeard && this.#moments.seq === null && includes(you?.role ?? "", role) && this.#play.allows(role);
  }

  /** Says why they cannot. */
  explain() {
    const { connection, you, settings } = this.#session;
    if (!connection.isLive || !you || !settings) advise("There is no connection to the board.");
    else if (this.#moments.seq !== null) advise("This is the past. Go back to the present to change the board.");
    else advise(this.#play.match && includes(you.role, "painter") ? this.#play.whyNot() : whyNot(you.role, settings));
  }

  /** All that those answers depend on. */
  get situation() {
    const { connection, you, settings } = this.#session;
    const { match, own } = this.#play;
    return [connection.isLive, you?.role, settings?.guests_watch, settings?.rule, this.#moments.seq === null, match?.phase, !own].join();
  }
}
