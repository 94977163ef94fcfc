// Playing a match: its panel and buttons, the plots, and the replays that only this player sees.

import { includes } from "../people/rights.js";
import { showExtras } from "../ui/controls.js";
import { count, find, onClick, write } from "../ui/page.js";
import { confirm } from "../ui/question.js";
import { offer, withdraw } from "../ui/status.js";
import { widen } from "../view/area.js";
import { redraw } from "../view/redraw.js";
import { Entry } from "./entry.js";
import { showScores } from "./scores.js";
import { adviceFor, titleOf, verdictOn } from "./words.js";

const FRAME_MS = 50;
/** A replay's last frame stays for this many frames' time. */
const LINGERING_FRAMES = 40;
const CLOCK_TICK_MS = 200;
const ENTRY_OPACITY = 0.55;
const HURRY_SECONDS = 10;
/** In pixels a cell. Below it a finger cannot draw, so the view closes in on the plot. */
const ZOOM_TO_DRAW = 14;
const AROUND_PLOT = 3;
const SEATS = new Map([["duel", 8], ["contest", 64]]);

export class Play {
  /** @type {Match | null} */
  match = null;
  entry;
  #deadline = 0;
  #ticker = 0;
  /** @type {{ replay: Replay, startedAt: number } | null} */
  #watching = null;
  #camera;
  #session;

  /**
   * @param {Parts["session"]} session
   * @param {Parts["camera"]} camera
   */
  constructor(session, camera) {
    this.#camera = camera;
    this.#session = session;
    this.entry = new Entry(session.connection, () => {
      this.stopWatching();
      this.#show();
      redraw();
    });
    session.on("match", ({ match }) => this.#adopt(match ?? null));
    session.on("you", () => this.#show());
    const ask = session.ask.bind(session);
    const actions = {
      join: () => ask({ type: "join_match" }),
      ready: () => ask({ type: "ready" }),
      "try-entry": () => this.stopWatching() || this.#watch({ type: "try_entry" }),
      "clear-entry": () => this.entry.replace([]),
      replay: () => this.#watch({ type: "replay_match" }),
      rematch: () => this.match && ask({ type: "start_match", ...this.match.rules, rematch: true }),
      "end-match": () => this.#end(),
    };
    for (const [id, action] of Object.entries(actions)) onClick(`#${id}`, action);
    const bots = find("#add-bot", HTMLSelectElement);
    bots.addEventListener("change", () => {
      ask({ type: "add_bot", level: Number(bots.value) });
      bots.selectedIndex = 0;
    });
  }

  get #you() {
    return this.#session.you;
  }

  get own() {
    return this.match?.players.find(({ player }) => player === this.#you?.id);
  }

  /** Whether what the player draws goes into their entry. */
  get isEntering() {
    return this.match?.phase === "drawing" && this.own !== undefined;
  }

  get #isTerritory() {
    return this.match?.game === "territory" && this.match.phase === "running";
  }

  /** Null unless the player is in a match, and can draw. */
  get cellsLeft() {
    if (!this.match || !this.own) return null;
    if (this.isEntering) return (this.match.rules.cells ?? 0) - this.entry.cells.length;
    return this.#isTerritory ? this.own.cells_left : null;
  }

  /** What the camera should show, if the match has a say. */
  get focus() {
    const [plot, camera] = [this.isEntering && this.own?.plot, this.#camera];
    if (this.#watching) return this.#watching.replay.area;
    if (plot && camera.zoomFor(camera.home) < ZOOM_TO_DRAW) return widen(plot, AROUND_PLOT);
    return this.match && camera.home;
  }

  /**
   * Whether the match lets the player use the board's usual controls for this role.
   * @param {string} role
   */
  allows(role) {
    if (!this.match) return true;
    return role === "painter" ? this.cellsLeft !== null : this.#isTerritory && this.#you?.role === "host";
  }

  /** Why it does not. */
  whyNot() {
    if (!this.own) return "You are watching this match. If there is a free seat, Join takes it.";
    return this.cellsLeft === null ? "The time to draw is over." : "That is not part of this match.";
  }

  /** @param {Match | null} match */
  #adopt(match) {
    const scene = () => JSON.stringify([this.match?.seq, this.match?.phase, this.match?.round, this.own?.plot]);
    const before = scene();
    this.match = match;
    this.entry.adopt(match?.entry ?? [], scene() !== before);
    this.#deadline = performance.now() + 1000 * (match?.seconds_left ?? 0);
    clearInterval(this.#ticker);
    if (match?.seconds_left !== undefined) this.#ticker = setInterval(() => this.#showClock(), CLOCK_TICK_MS);
    this.#show();
    if (scene() === before) return;
    if (match) showExtras(false);
    if (!this.stopWatching()) this.#session.announce({ type: "scene" });
  }

  /**
   * Returns whether it has taken the shape for the entry.
   * @param {import("../net/drafts.js").Shape} shape
   * @param {boolean} isStamp
   */
  takes(shape, isStamp) {
    const plot = this.isEntering && this.own?.plot;
    if (plot && this.match) this.entry.draw(shape, { isStamp, plot, allowance: this.match.rules.cells ?? 0 });
    return Boolean(plot);
  }

  #show() {
    const [{ match, own, cellsLeft }, you] = [this, this.#you];
    const [role, isOver] = [you?.role ?? "", match?.phase === "over"];
    const isFirstDrawing = match?.phase === "drawing" && match.round === 1;
    const hasSeat = this.#isTerritory || (isFirstDrawing && match.count < (SEATS.get(match.game) ?? 0));
    const [canJoin, mayReplace] = [hasSeat && !own && includes(role, "painter"), includes(role, match?.hosted ? "host" : "editor")];
    const shown = {
      "#match": match !== null,
      "#pace": this.allows("editor"),
      "#speed": this.allows("editor"),
      "#redo, #open-past, #open-file, #open-settings": !match,
      "#paint, #erase, #open-patterns": !match || (own !== undefined && !isOver),
      "#more": !match || mayReplace,
      "#undo": !match || this.isEntering,
      "#turn": canJoin || this.isEntering,
      "#join": canJoin,
      "#ready, #try-entry, #clear-entry": this.isEntering,
      "#afford": cellsLeft !== null,
      "#add-bot": hasSeat && includes(role, "editor"),
      "#replay": isOver,
      "#rematch": isOver && mayReplace,
      "#end-match, #new-match": mayReplace,
    };
    for (const [selector, isShown] of Object.entries(shown)) {
      for (const element of document.querySelectorAll(selector)) element.toggleAttribute("hidden", !isShown);
    }
    if (!match) return;
    withdraw("#lost");
    find("#match", HTMLElement).classList.toggle("over", isOver);
    write("#match h2", titleOf(match, you?.id ?? 0));
    write("#to-do", adviceFor(match, own, canJoin));
    write("#cells-left", cellsLeft === null ? "" : `${count(cellsLeft, "cell")} left`);
    write("#ready", own?.ready ? "Waiting" : "Ready").classList.toggle("primary", !own?.ready);
    this.#showClock();
    showScores(match, you?.id ?? 0, (player) => this.#watch({ type: "replay_match", player }));
  }

  #showClock() {
    const left = Math.max(Math.ceil((this.#deadline - performance.now()) / 1000), 0);
    const text = this.match?.seconds_left === undefined ? "" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    write("#clock", text).classList.toggle("hurry", left <= HURRY_SECONDS);
  }

  /**
   * Paints a replay's frame in place of the board. Returns whether there is one.
   * @param {import("../view/painter.js").Painter} painter
   */
  paintReplay(painter) {
    if (!this.#watching || !this.match) return false;
    const { replay, startedAt } = this.#watching;
    const index = Math.floor((performance.now() - startedAt) / FRAME_MS);
    if (index >= replay.frames.length + LINGERING_FRAMES) return !this.stopWatching();
    const { generation, cells } = replay.frames[Math.min(index, replay.frames.length - 1)];
    for (const [x, y, owner] of cells) painter.draft([{ x, y, w: 1, h: 1 }], owner, false, 1);
    const words = `Only you see this. Generation ${generation.toLocaleString("en")}. ${verdictOn(replay, this.match.game)}`;
    offer("#watching", words, [() => this.stopWatching()]);
    return true;
  }

  /** @param {import("../view/painter.js").Painter} painter */
  paintPlots(painter) {
    if (this.match?.phase !== "drawing") return;
    for (const { player, name, plot } of this.match.players) {
      const isMine = player === this.#you?.id;
      // The label of one's own would hide cells that are being drawn.
      if (plot) painter.lock(plot, player, isMine ? (this.entry.cells.length === 0 ? "Your plot" : "") : name, isMine);
    }
    painter.draft(this.entry.cells.map(([x, y]) => ({ x, y, w: 1, h: 1 })), this.#you?.id ?? 0, false, ENTRY_OPACITY);
  }

  /** Returns whether there was a replay to stop. */
  stopWatching() {
    if (!this.#watching) return false;
    this.#watching = null;
    withdraw("#watching");
    this.#session.announce({ type: "scene" });
    return true;
  }

  /** @param {Command} command */
  async #watch(command) {
    const replay = (await this.#session.ask(command))?.replay;
    if (!replay) return;
    this.#watching = { replay, startedAt: performance.now() };
    this.#session.announce({ type: "scene" });
  }

  async #end() {
    const { match } = this;
    const isWanted = match?.phase === "over" || (await confirm("End the match?", "It ends for everyone, with no winner.", "End it"));
    // Another may have begun while the question was open.
    if (isWanted && this.match?.seq === match?.seq) this.#session.ask({ type: "end_match" });
  }
}
