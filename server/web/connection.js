// One board's WebSocket, which comes back by itself.

import { remembered, rememberedKey } from "./identity.js";
import { fetchJson } from "./page.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

/** A page sees no pings, so it asks after this much silence, and gives up after three times as much. */
const SILENCE_MS = 10_000;

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, { resolve: (ack: Ack) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #lastId = 0;
  #silences = 0;
  #retryMs = FIRST_RETRY_MS;
  #isOver = false;
  #key = rememberedKey();
  #token;
  #onEvent;
  #onTrouble;
  name = remembered("localStorage", "name");
  isLive = false;

  /**
   * @param {ReturnType<typeof remembered>} token
   * @param {(event: ServerEvent) => void} onEvent
   * @param {(message: string, isFinal: boolean) => void} onTrouble
   */
  constructor(token, onEvent, onTrouble) {
    this.#token = token;
    this.#onEvent = onEvent;
    this.#onTrouble = onTrouble;
    this.#open();
    setInterval(() => this.#checkSilence(), SILENCE_MS);
  }

  /**
   * Sends a command whose answer does not matter.
   * @param {Command} command
   */
  tell(command) {
    if (this.isLive) this.#socket?.send(JSON.stringify(command));
  }

  /**
   * @param {Command} command
   * @returns {Promise<Ack>}
   */
  ask(command) {
    if (!this.isLive) return Promise.reject(new Error("There is no connection, so that was not done."));
    const id = ++this.#lastId;
    this.tell({ ...command, id });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #open() {
    const url = new URL(`${location.pathname}/ws?owners=true&presence=true`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    for (const [parameter, source] of Object.entries({ name: this.name, key: this.#key, token: this.#token })) {
      const value = source.get();
      if (value) url.searchParams.set(parameter, value);
    }
    this.#silences = 0;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    this.#socket.onclose = () => this.#recover();
  }

  /** @param {ServerEvent} event */
  #receive(event) {
    this.#silences = 0;
    if (event.type === "welcome") {
      this.isLive = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#key.set(event.you.key);
    } else if (event.type === "closing" && ["deleted", "removed"].includes(event.reason)) {
      this.#giveUp(event.message);
    } else if (event.type === "ack" || event.type === "error") {
      const id = event.id ?? 0;
      if (event.type === "ack") this.#waiting.get(id)?.resolve(event);
      else this.#waiting.get(id)?.reject(new Error(event.message));
      this.#waiting.delete(id);
    }
    this.#onEvent(event);
  }

  #checkSilence() {
    if (++this.#silences === 2) this.tell({ type: "sync", id: 0 });
    if (this.#silences === 5 && this.#socket) this.#recover();
  }

  /** @param {string} message */
  #giveUp(message) {
    this.#isOver = true;
    this.isLive = false;
    this.#onTrouble(message, true);
  }

  async #recover() {
    const wasLive = this.isLive;
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = null;
    this.isLive = false;
    this.#waiting.forEach(({ reject }) => reject(new Error("The connection was lost, so that may not have been done.")));
    this.#waiting.clear();
    if (this.#isOver) return;

    const refusal = wasLive ? null : await this.#whyRefused();
    if (refusal?.status === 403) this.#token.set(null);
    if (refusal && [403, 404].includes(refusal.status)) return this.#giveUp(refusal.message);
    this.#onTrouble(refusal?.message ?? "The connection to the server was lost. Trying again…", false);
    setTimeout(() => this.#open(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  /** Browsers hide why an upgrade failed, so the board is asked over plain HTTP. */
  async #whyRefused() {
    const url = new URL(location.pathname, location.href);
    url.searchParams.set("key", this.#key.get() ?? "");
    try {
      const response = await fetchJson(url, this.#token.get());
      /** @type {{ message?: string, damaged?: string }} */
      const { message, damaged } = await response.json();
      const blocked = "The server answers, but the live connection to it fails. Trying again…";
      return { status: response.status, message: message ?? damaged ?? blocked };
    } catch {
      return null;
    }
  }
}
