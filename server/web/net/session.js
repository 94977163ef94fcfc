// One visit to a board: its settings, who the player is, and the news that the page's parts listen for.

import { confirm } from "../ui/question.js";
import { complain, warn } from "../ui/status.js";
import { redraw } from "../view/redraw.js";
import { Connection } from "./connection.js";
import { Refusal, request } from "./http.js";
import { Tokens } from "./identity.js";

/** These change nothing on the canvas, and may come many times a second. */
const UNSEEN = ["ack", "error", "pulse", "notes", "chat", "physics"];

export class Session {
  /** @type {Settings | null} */
  settings = null;
  /** @type {You | null} */
  you = null;
  /** @type {Stepping | null} The long step under way. */
  stepping = null;
  /** @type {{ guest?: boolean, tunnel?: boolean }} The kind of address that this page came by. */
  arrival = {};
  /** What is wrong with the connection, unless it is live. */
  trouble = "";
  tokens = new Tokens();
  connection;
  /** @type {Map<string, ((news: never) => unknown)[]>} */
  #listeners = new Map();

  /** @param {() => Area} view What a new connection should start with. */
  constructor(view) {
    this.connection = new Connection(this.tokens, {
      view,
      onEvent: (event) => this.#receive(event),
      onState: (trouble) => this.#noteState(trouble),
      onLapsedLink: (cause) => warn(`${cause}. You came in without it.`),
    });
  }

  get isHost() {
    return this.you?.role === "host";
  }

  /** Whether the board's bare address lets nobody in by the way that this player came, whatever its access. */
  get isHidden() {
    return Boolean(this.arrival.tunnel || (this.arrival.guest && !this.settings?.shared));
  }

  get title() {
    return this.settings?.title ?? location.pathname.slice(location.pathname.lastIndexOf("/") + 1);
  }

  /**
   * Listeners are told in the order in which they asked.
   * @template {News["type"]} T
   * @param {T} type
   * @param {(news: Extract<News, { type: T }>) => unknown} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** @param {News} news */
  announce(news) {
    for (const listener of this.#listeners.get(news.type) ?? []) listener(/** @type {never} */ (news));
    if (!UNSEEN.includes(news.type)) redraw();
  }

  /**
   * Sends a command, and tells the player if it fails.
   * @param {Command} command
   */
  ask(command) {
    return this.connection.ask(command).catch(complain);
  }

  /**
   * Likewise, but asks first if it would remove other players' work.
   * @param {Command} command
   */
  async askCarefully(command) {
    try {
      return await this.connection.ask({ ...command, careful: true });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "others_work")) return complain(error);
      if (await confirm("Remove other players' work?", "Those who are here can put theirs back, and you can undo it.", "Remove it")) return this.ask(command);
    }
  }

  /** Those who have left too. Nobody, if the server cannot be asked. */
  async allPlayers() {
    return (await this.connection.ask({ type: "players" }).catch(() => null))?.players ?? [];
  }

  /**
   * Makes a request of one of this board's routes, as this player.
   * @param {string} route What follows the board's address.
   * @param {Parameters<typeof request>[2]} [options]
   */
  request(route, options) {
    const url = new URL(location.pathname + route, location.href);
    if (this.you) url.searchParams.set("key", this.you.key);
    return request(url, this.tokens.get(), options);
  }

  /** @param {string} trouble */
  #noteState(trouble) {
    this.trouble = trouble;
    // Its end would never be heard of.
    if (!this.connection.isLive) this.stepping = null;
    this.announce({ type: "connection" });
  }

  /** @param {ServerEvent} event */
  #receive(event) {
    const before = this.you;
    if (event.type === "welcome" || event.type === "settings") this.settings = event.settings;
    if (event.type === "welcome" || event.type === "you") this.you = event.you;
    if (event.type === "stepping") this.stepping = event.done < event.total ? event : null;
    this.announce(event);
    if (event.type === "welcome") {
      this.arrival = event;
      this.announce({ type: "settings", settings: event.settings });
      this.announce({ type: "match" });
      this.announce({ type: "you", you: event.you });
      this.announce({ type: "arrived", isFirst: !before, isSamePlayer: !before || before.key === event.you.key });
      this.announce({ type: "connection" });
    }
    if (before && before.role !== this.you?.role) this.announce({ type: "new_role" });
  }
}
