// Strokes and chat that the server has not confirmed. They outlast the connection, and land exactly once.

import { count } from "../ui/page.js";
import { advise, offer, withdraw } from "../ui/status.js";
import { ConnectionLost } from "./connection.js";

/** A server remembers a player's last 1,000 `once`s. */
const MAX_DRAFTS = 1000;
/** After this long the board may be another, so the player is asked first. */
const LONG_GAP_MS = 60_000;

/** @typedef {{ cells: Cell[], erases: boolean }} Shape */

/**
 * @typedef {object} Kept
 * @property {Command} command
 * @property {Shape} [shape] What is shown of it.
 * @property {number} madeAt By the wall clock, which goes on while a phone sleeps.
 * @property {"unsent" | "sent" | "cut off"} state
 * @property {(ack: Ack | undefined) => void} resolve
 * @property {(error: Error) => void} reject
 */

export class Drafts {
  /** @type {Set<Kept>} Oldest first. */
  #kept = new Set();
  #lastNumber = 0;
  /** Whether those that were kept wait for the player's word. */
  isHeld = false;
  #session;
  #connection;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
    this.#connection = session.connection;
    session.on("arrived", ({ isSamePlayer }) => this.#resume(isSamePlayer));
    addEventListener("beforeunload", (event) => {
      if (this.size === 0) return;
      event.preventDefault();
      // Older browsers go by this.
      event.returnValue = true;
    });
  }

  #onChange() {
    this.#session.announce({ type: "connection" });
  }

  get size() {
    return this.#kept.size;
  }

  get shapes() {
    return [...this.#kept].flatMap(({ shape }) => shape ?? []);
  }

  get chatLines() {
    return [...this.#kept].flatMap(({ command }) => (command.type === "chat" ? String(command.text) : []));
  }

  /**
   * @param {Command} command
   * @param {Shape} [shape]
   * @returns {Promise<Ack | undefined>} With no ack if the player has dropped it.
   */
  send(command, shape) {
    return new Promise((resolve, reject) => {
      if (this.#connection.state === "over") throw new Error("There is no connection, so that was not done.");
      if (this.size >= MAX_DRAFTS) throw new Error(`That was not kept: ${count(MAX_DRAFTS, "draft")} are waiting already.`);
      // Another tab may be the same player.
      const once = `${this.#connection.instance}-${++this.#lastNumber}`;
      /** @type {Kept} */
      const draft = { command: { ...command, once }, shape, madeAt: Date.now(), state: "unsent", resolve, reject };
      this.#kept.add(draft);
      // It would land before those that are held, and a line that it erased would come back.
      if (this.isHeld && command.type !== "chat") advise("That waits behind your earlier drafts. Send or discard them.");
      else if (this.#connection.isLive) this.#transmit(draft);
      this.#onChange();
    });
  }

  /** Takes back the latest stroke, if no server can have seen it. Returns whether there was one. */
  takeBackUnsent() {
    const last = [...this.#kept].filter(({ command }) => command.type !== "chat").pop();
    if (last?.state === "unsent") this.#discard(last);
    return last?.state === "unsent";
  }

  /** @param {boolean} isSamePlayer To a board that does not know the player again, none go unasked. */
  #resume(isSamePlayer) {
    const waiting = () => [...this.#kept].filter(({ state }) => state !== "sent");
    const isStale = this.isHeld || !isSamePlayer || waiting().some(({ madeAt }) => Date.now() - madeAt > LONG_GAP_MS);
    const held = new Set(waiting());
    const settle = (/** @type {boolean} */ isWanted) => {
      this.isHeld = false;
      withdraw("#held");
      for (const draft of waiting()) {
        if (isWanted || !held.has(draft)) this.#transmit(Object.assign(draft, isStale && { madeAt: Date.now() }));
        else this.#discard(draft);
      }
      this.#onChange();
    };
    this.isHeld = isStale && this.size > 0;
    if (!this.isHeld) return settle(true);
    const question = `The board may have changed while you were away. Send your ${count(this.size, "draft")}?`;
    offer("#held", question, [() => settle(true), () => settle(false)]);
  }

  /** @param {Kept} draft */
  #discard(draft) {
    this.#kept.delete(draft);
    draft.resolve(undefined);
    this.#onChange();
  }

  /** @param {Kept} draft */
  async #transmit(draft) {
    draft.state = "sent";
    try {
      draft.resolve(await this.#connection.ask(draft.command));
      this.#kept.delete(draft);
    } catch (error) {
      draft.state = "cut off";
      if (!(error instanceof ConnectionLost) && this.#kept.delete(draft)) draft.reject(/** @type {Error} */ (error));
    }
    this.#onChange();
  }
}
