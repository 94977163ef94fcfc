// Asks the server for what the camera shows: cells when they are few, and their density when they are many.

import { advise } from "../ui/status.js";
import { contains } from "../view/area.js";
import { redraw } from "../view/redraw.js";

const MAX_LIVE_CELLS = 1_200_000;
const MAX_LIVE_SIDE = 3500;
const MARGIN_CELLS = 128;
const MAX_BLOCKS = 250_000;
const MAX_BOUNDED_SCALE = 4096;
const MAX_PLANE_SCALE = 2 ** 52;

/** A view resends all of its cells, and an overview is worked out afresh, so neither is asked for more often. */
const PAUSE_MS = 200;

/** The smallest view still brings the generation and the population: outside the home area, to its last digit. */
const ONE_CELL = { x: -1, y: -1, w: 1, h: 1 };

export class Viewport {
  /** @type {Area | null} What the server has been asked to keep current. */
  #view = null;
  #overviewKey = "";
  #isBusy = false;
  #refusals = 0;
  #connection;
  #camera;
  #replica;
  #moments;
  /** @type {Area | null} */
  #coveredNow = null;
  /** @type {Area | null} */
  #coveredThen = null;
  /** @type {Overview | null} Shown in place of the cells, from the moment that it comes until they are back. */
  overview = null;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("../view/camera.js").Camera} camera
   * @param {import("./replica.js").Replica} replica
   * @param {import("../past/moments.js").Moments} moments
   */
  constructor(session, camera, replica, moments) {
    this.#connection = session.connection;
    this.#camera = camera;
    this.#replica = replica;
    this.#moments = moments;
    session.on("welcome", () => {
      this.forget();
      // A new connection has the first view already.
      if (moments.seq === null) this.#view = this.#coveredNow;
    });
    session.on("moment", ({ hasCrossed }) => {
      this.forget();
      if (hasCrossed) this.overview = this.#coveredThen = null;
    });
  }

  /** Where the cells on screen can be trusted. */
  get covered() {
    return this.#moments.seq === null ? this.#coveredNow : this.#coveredThen;
  }

  get isFar() {
    const { w, h } = this.#camera.visible();
    return w * h > MAX_LIVE_CELLS || Math.max(w, h) > MAX_LIVE_SIDE;
  }

  /** Whether there has been anything to show yet. */
  get hasLoaded() {
    return this.covered !== null || this.overview !== null;
  }

  /** What a new connection asks for at once. The server's default could be megabytes that are never shown. */
  get firstView() {
    return this.#coveredNow ?? ONE_CELL;
  }

  /** For a resized board or another moment. */
  forget() {
    this.#view = null;
    this.#overviewKey = "";
  }

  /** Call whenever the camera or the board has changed. */
  async update() {
    if (this.#isBusy || !this.#connection.isLive) return;
    this.#isBusy = true;
    const hasAsked = await this.#ask();
    if (hasAsked) {
      redraw();
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    }
    this.#isBusy = false;
    if (hasAsked) this.update();
  }

  async #ask() {
    try {
      const hasAsked = await (this.isFar ? this.#askForDensity() : this.#askForCells());
      this.#refusals = 0;
      return hasAsked;
    } catch (error) {
      this.forget();
      // One refusal may only mean that the board changed meanwhile. More, and the picture is going stale.
      if (this.#connection.isLive && ++this.#refusals > 1 && error instanceof Error) advise(error.message);
      return true;
    }
  }

  async #askForCells() {
    const [view, seen, wanted] = [this.#view, this.#camera.visible(), this.#camera.visible(MARGIN_CELLS)];
    if (view && contains(view, seen) && view.w * view.h <= 4 * wanted.w * wanted.h && !this.overview) return false;
    await this.#setView(wanted);
    this.overview = null;
    return true;
  }

  async #askForDensity() {
    const area = this.#camera.visible();
    const seq = this.#moments.seq ?? undefined;
    const key = JSON.stringify([area, seq ?? this.#replica.seq]);
    if (key === this.#overviewKey && this.overview) return false;
    this.#overviewKey = key;
    const cellsPerBlock = Math.max(1 / this.#camera.zoom, Math.sqrt((area.w * area.h) / MAX_BLOCKS), 1);
    const scale = Math.min(2 ** Math.ceil(Math.log2(cellsPerBlock)), this.#camera.isEndless ? MAX_PLANE_SCALE : MAX_BOUNDED_SCALE);
    this.overview = (await this.#connection.ask({ type: "overview", scale, area, seq })).overview ?? null;
    if (this.#view?.w !== 1 || this.#view.h !== 1) await this.#setView(ONE_CELL);
    return true;
  }

  /** @param {Area} area */
  async #setView(area) {
    this.#view = area;
    const { seq } = this.#moments;
    const ack = await this.#connection.ask(seq === null ? { type: "view", ...area } : { type: "peek", seq, area });
    if (seq === null) this.#coveredNow = area;
    else if (this.#moments.seq !== null) [this.#coveredThen, this.#moments.settings] = [area, ack.settings ?? null];
  }
}
