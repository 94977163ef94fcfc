// One board's WebSocket, which notices when it goes silent, and comes back by itself.

import { Refusal, fetchJson } from "./http.js";
import { remembered, rememberedKey } from "./identity.js";
import { unpack } from "./packed.js";

const HOST_GONE = "The host has gone. You can still look around. Trying again…";
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 2000;
const PROBE_MS = 5000;
const WATCH_MS = 200;
/** The server sends a pulse each second. The player is told after this long without one, or without an answer. */
const PATIENCE_MS = 2400;
/** Then the socket is given up. That doubles each time in a row, or a long message would never cross a slow link. */
const FIRST_LIMIT_MS = 8000;
const LAST_LIMIT_MS = 64_000;
/** The most tiles times generations that a frame may ask the page to step. It takes a few hundredths of a second. */
const MAX_PREDICTION = 2048;
/** The server answers these at once, so a wait for one is the connection's fault. */
const QUICK_COMMANDS = ["paint", "erase", "chat", "pause", "resume", "configure", "rename", "view"];

/** The command may or may not have been carried out. */
export class ConnectionLost extends Error {}

/**
 * @typedef {object} Listener
 * @property {(event: ServerEvent) => void} onEvent
 * @property {(trouble: string) => void} onState Whenever `state` has changed, except by a welcome.
 * @property {(cause: string) => void} onLapsedLink The board has let the player in, though not by their link.
 * @property {() => Area} view What a new socket should start with.
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, { type: string, sentAt: number, resolve: (ack: Ack) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #lastId = 0;
  #openedAt = 0;
  #heardAt = 0;
  #answeredAt = 0;
  #watchedAt = 0;
  #limitMs = FIRST_LIMIT_MS;
  #retryMs = FIRST_RETRY_MS;
  /** Counts attempts, so that one which has been overtaken can tell. */
  #attempt = 0;
  #hasJoined = false;
  /** Since the connection was lost, something has shown that the server is no longer there. */
  #hasHostGone = false;
  /** Names this tab, so that the server knows each socket to replace the last, which may seem open there. */
  instance = crypto.getRandomValues(new Uint32Array(2)).join("-");
  #storedKey = rememberedKey();
  #key = this.#storedKey.get();
  /** Why the link was refused, while the page tries without it. */
  #lapse = "";
  #tokens;
  #listener;
  name = remembered("localStorage", "name");
  /** @type {"connecting" | "live" | "stalled" | "reconnecting" | "over"} */
  state = "connecting";

  /**
   * @param {import("./identity.js").Tokens} tokens
   * @param {Listener} listener
   */
  constructor(tokens, listener) {
    this.#tokens = tokens;
    this.#listener = listener;
  }

  start() {
    this.#open();
    setInterval(() => this.#watch(), WATCH_MS);
    // A page that is kept for the Forward button would keep its socket, and its player would seem to be here.
    addEventListener("pagehide", () => this.#close());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#recover());
  }

  /** Whether commands can be sent. */
  get isLive() {
    return this.state === "live" || this.state === "stalled";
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
    if (!this.isLive) return Promise.reject(new ConnectionLost("There is no connection, so that was not done."));
    const id = ++this.#lastId;
    this.tell({ ...command, id });
    return new Promise((resolve, reject) => this.#waiting.set(id, { type: command.type, sentAt: performance.now(), resolve, reject }));
  }

  #open() {
    const url = new URL(`${location.pathname}/ws?encoding=predicted&max_prediction=${MAX_PREDICTION}&owners=true&states=true&presence=true&paced=true&pulse=true`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const { x, y, w, h } = this.#listener.view();
    // The server knows a returning player's name, which may be newer than this tab's.
    const name = this.#hasJoined ? null : this.name.get();
    const query = { name, key: this.#key, token: this.#tokens.get(), instance: this.instance, view: `${x},${y},${w},${h}` };
    for (const [parameter, value] of Object.entries(query)) {
      if (value) url.searchParams.set(parameter, value);
    }
    this.#openedAt = this.#heardAt = performance.now();
    this.#socket = Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
    this.#socket.onmessage = ({ data }) => this.#receive(typeof data === "string" ? JSON.parse(data) : { type: "packed", ...unpack(data) });
    this.#socket.onclose = () => this.#recover();
  }

  /** @param {ServerEvent} event */
  #receive(event) {
    this.#heardAt = performance.now();
    if (event.type === "welcome") {
      if (!this.#welcome(event.you)) return;
    } else if (event.type === "closing" && ["deleted", "removed"].includes(event.reason)) {
      this.#enter("over", event.reason === "removed" ? `${event.message}. If they let you back in, load this page again.` : event.message);
    } else if (event.type === "closing" && event.reason === "shutdown") {
      this.#hasHostGone = true;
    } else if (event.type === "ack" || event.type === "error") {
      const id = Number(event.id);
      if (event.type === "ack") this.#waiting.get(id)?.resolve(event);
      else this.#waiting.get(id)?.reject(new Refusal(event));
      this.#waiting.delete(id);
      this.#answeredAt = this.#heardAt;
    }
    this.#listener.onEvent(event);
  }

  /**
   * Returns whether this is the player to be.
   * @param {You} you
   */
  #welcome({ key }) {
    const [name, isNew, stored] = [this.name.get(), key !== this.#key, this.#storedKey.get()];
    // Another tab has met this board since, perhaps as its host, and must not lose its key.
    if (isNew && stored && stored !== this.#key && !this.#tokens.link.get()) {
      this.#key = stored;
      this.#close();
      this.#open();
      return false;
    }
    if (isNew || !stored) this.#storedKey.set(key);
    this.state = "live";
    if (name && isNew && this.#hasJoined) this.tell({ type: "rename", name });
    if (this.#lapse) this.#listener.onLapsedLink(this.#lapse);
    [this.#key, this.#lapse, this.#retryMs] = [key, "", FIRST_RETRY_MS];
    [this.#hasJoined, this.#hasHostGone] = [true, false];
    return true;
  }

  #watch() {
    const now = performance.now();
    // While the page was busy or asleep, messages may have come that it has not read yet.
    const wasAway = now - this.#watchedAt > PATIENCE_MS;
    this.#watchedAt = now;
    if (!this.#socket || (wasAway && !document.hidden)) return;
    const [next] = this.#waiting.values();
    // A command's turn comes only when the one before it has been answered.
    const dueSince = next && QUICK_COMMANDS.includes(next.type) ? Math.max(next.sentAt, this.#answeredAt) : now;
    const silence = now - Math.min(this.#heardAt, dueSince);
    if (silence > this.#limitMs) {
      const isInARow = now - this.#openedAt < 4 * this.#limitMs;
      this.#limitMs = isInARow && this.isLive ? Math.min(2 * this.#limitMs, LAST_LIMIT_MS) : FIRST_LIMIT_MS;
      this.#recover();
    } else if (this.state === "live" && silence > PATIENCE_MS) {
      this.#enter("stalled", "The server is not answering.");
    } else if (this.state === "stalled" && silence <= PATIENCE_MS) {
      this.#enter("live", "");
    }
  }

  /**
   * @param {Connection["state"]} state
   * @param {string} message
   */
  #enter(state, message) {
    this.state = state;
    this.#listener.onState(message);
  }

  #close() {
    this.#attempt++;
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = null;
    if (this.isLive) this.#enter("reconnecting", this.#hasHostGone ? HOST_GONE : "The connection to the server was lost. Trying again…");
    this.#waiting.forEach(({ reject }) => reject(new ConnectionLost("The connection was lost, so that may not have been done.")));
    this.#waiting.clear();
  }

  /**
   * A socket is opened only once HTTP answers. Browsers hide why an upgrade failed, and Firefox delays the next one
   * more after each failure.
   */
  async #recover() {
    let mayWork = this.isLive;
    this.#close();
    for (const attempt = this.#attempt; this.state !== "over"; ) {
      await new Promise((resume) => setTimeout(resume, this.#retryMs * (0.5 + Math.random())));
      this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
      const { status, message } = await this.#probe();
      if (attempt !== this.#attempt) return;
      // The board may be open to the player anyway.
      if (status === 403 && this.#tokens.get()) {
        if (this.#tokens.drop()) this.#lapse = message ?? "";
        [mayWork, this.#retryMs] = [true, FIRST_RETRY_MS];
        continue;
      }
      if (message) {
        const isRefused = [403, 404].includes(status);
        this.#enter(isRefused ? "over" : "reconnecting", (isRefused && this.#lapse) || message);
        continue;
      }
      if (!mayWork) this.#enter("reconnecting", "The server answers, but the live connection to it fails. Trying again…");
      return this.#open();
    }
  }

  /** @returns {Promise<{ status: number, message?: string }>} With a message unless the board can be joined. */
  async #probe() {
    const url = new URL(location.pathname, location.href);
    url.searchParams.set("key", this.#key ?? "");
    try {
      const response = await fetchJson(url, this.#tokens.get(), { timeoutMs: PROBE_MS });
      /** @type {{ code?: string, message?: string, damaged?: string }} */
      const { code, message, damaged } = await (response.ok ? response.json() : response.json().catch(() => ({})));
      // A tunnel's service, or a proxy, answers in the place of a server that has gone.
      this.#hasHostGone = !response.ok && typeof code !== "string";
      return this.#hasHostGone ? { status: 0, message: HOST_GONE } : { status: response.status, message: message ?? damaged };
    } catch {
      return { status: 0, message: this.#hasHostGone ? HOST_GONE : "The server cannot be reached. Trying again…" };
    }
  }
}
