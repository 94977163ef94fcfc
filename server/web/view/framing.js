// Aims the camera at the board, the pattern or another player's view, and keeps it there until the player moves it.

import { contains, overlap, widen } from "./area.js";
import { redraw } from "./redraw.js";

/** How much of the screen a fitted pattern takes. The rest is room to grow, so that the view seldom jumps. */
const PATTERN_SHARE = 0.8;
/** A small pattern is shown with room to draw around it. */
const CLOSEST_ZOOM = 12;
/** A pattern is a speck on its board if fitting it would magnify it this much. */
const SPECK_GAIN = 4;
/** The view closes in on a pattern that has shrunk, if that would magnify it this much. */
const SHRUNK_GAIN = 2;
const PAUSE_MS = 200;

export class Framing {
  /** @type {"board" | "pattern" | { player: number, view: Area }} */
  #subject = "board";
  /** @type {Area | null} The live cells, when they were last asked for. */
  #bounds = null;
  #boundsKey = "";
  /** Whether the pattern has yet to be fitted for the first time since that was asked for. */
  #isFresh = false;
  /** Counts changes of board, which make an answer that is on its way useless. */
  #edition = 0;
  #isBusy = false;
  #connection;
  #camera;
  #listener;
  /** Whether the view is about to jump, so that it is not worth fetching yet. */
  isAiming = false;

  /**
   * @param {import("../net/connection.js").Connection} connection
   * @param {import("./camera.js").Camera} camera
   * @param {{ isDrawing: () => boolean, focus: () => Area | null }} listener `focus` stands for the whole board.
   */
  constructor(connection, camera, listener) {
    this.#connection = connection;
    this.#camera = camera;
    this.#listener = listener;
  }

  get #wantsPattern() {
    return this.#subject === "pattern" && !this.#camera.isMoved;
  }

  /** The player whom the camera follows, and what they see. */
  get leader() {
    return typeof this.#subject === "object" && !this.#camera.isMoved ? this.#subject : null;
  }

  get isFollowingPattern() {
    return this.#wantsPattern && !this.#isFresh;
  }

  /** For a new board. A plane opens on its pattern, and any other board whole. */
  open() {
    this.#edition++;
    this.#bounds = null;
    if (!this.leader) this.#aimAt(this.#camera.isEndless && !this.#listener.focus() ? "pattern" : "board");
    this.refit();
  }

  /**
   * @param {number} player
   * @param {Area} view
   */
  followPlayer(player, view) {
    if (view.w < 1 || view.h < 1) return;
    this.#subject = { player, view };
    this.#camera.isMoved = false;
    // A view that moved under a stroke would smear it.
    if (!this.#listener.isDrawing()) this.refit();
  }

  stopFollowingPlayer() {
    if (this.leader) this.#camera.isMoved = true;
  }

  /** On a bounded board, a second Fit goes from the speck back to the whole. */
  fit() {
    const showsBoard = !this.#camera.isEndless && (this.#wantsPattern || !this.#connection.isLive);
    this.#aimAt(showsBoard ? "board" : "pattern");
    if (showsBoard) this.refit();
  }

  /** For a screen of a new size. */
  refit() {
    const camera = this.#camera;
    if (camera.isMoved) return;
    const [view, whole] = [this.leader?.view, this.#listener.focus() ?? camera.home];
    if (this.#subject === "board" || (view && contains(view, camera.extent))) camera.show(whole, camera.zoomFor(whole));
    else if (view) camera.fillWith(view);
    else camera.show(this.#bounds ?? camera.home, this.#zoomFor(this.#bounds));
  }

  /**
   * Call whenever the board has changed.
   * @param {number} seq
   * @param {boolean} isRunning
   */
  async update(seq, isRunning) {
    const [key, edition] = [`${seq} ${isRunning}`, this.#edition];
    const mayMove = () => this.#wantsPattern && !this.#listener.isDrawing() && edition === this.#edition;
    if (this.#isBusy || !this.#connection.isLive || key === this.#boundsKey || !mayMove()) return;
    this.#isBusy = true;
    this.isAiming = this.#isFresh;
    const ack = await this.#connection.ask({ type: "bounds" }).catch(() => null);
    this.isAiming = false;
    // Without an answer, a plane asks again and a bounded board is shown whole.
    if (mayMove() && (ack || !this.#camera.isEndless)) {
      this.#boundsKey = key;
      this.#follow(ack?.bounds ?? null, isRunning);
    }
    redraw();
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    this.#isBusy = false;
    redraw();
  }

  /** @param {"board" | "pattern"} subject */
  #aimAt(subject) {
    this.#subject = subject;
    this.#isFresh = true;
    this.#boundsKey = "";
    this.#camera.isMoved = false;
  }

  /**
   * @param {Area | null} bounds
   * @param {boolean} isRunning
   */
  #follow(bounds, isRunning) {
    const [camera, isFresh] = [this.#camera, this.#isFresh];
    const wanted = bounds && isRunning ? widen(bounds, lead(bounds, isFresh ? null : this.#bounds)) : bounds;
    const zoom = this.#zoomFor(wanted);
    this.#bounds = bounds;
    this.#isFresh = false;
    if (!camera.isEndless && (!wanted || zoom < camera.zoomFor(camera.home) * (isFresh ? SPECK_GAIN : 1))) {
      this.#subject = "board";
      return this.refit();
    }
    const onBoard = wanted && overlap(wanted, camera.extent);
    const hasLeft = onBoard && !contains(camera.visible(), onBoard);
    if (isFresh || hasLeft || zoom > camera.zoom * SHRUNK_GAIN) camera.show(onBoard ?? camera.home, zoom);
  }

  /** @param {Area | null} pattern */
  #zoomFor(pattern) {
    return Math.min(pattern ? this.#camera.zoomFor(pattern) * PATTERN_SHARE : Infinity, CLOSEST_ZOOM);
  }
}

/**
 * How many cells a running pattern needs around it, to be still on the screen at the next look.
 * @param {Area} bounds
 * @param {Area | null} before
 */
function lead(bounds, before) {
  // A fast spaceship goes many times its own length between two looks.
  if (before && !overlap(before, bounds)) return 3 * Math.max(Math.abs(bounds.x - before.x), Math.abs(bounds.y - before.y));
  return Math.ceil(Math.min(bounds.w, bounds.h) / 32);
}
