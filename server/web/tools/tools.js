// What the player holds, a tool or a stamp, where it is aimed, and the commands that using it comes to.

import { Library } from "../patterns/library.js";
import { Pasting } from "../patterns/pasting.js";
import { closedAreas } from "../people/rights.js";
import { showExtras } from "../ui/controls.js";
import { count, find, onClick, write } from "../ui/page.js";
import { advise, complain, warn } from "../ui/status.js";
import { contains } from "../view/area.js";
import { onFrame, redraw } from "../view/redraw.js";
import { Caret } from "./caret.js";
import { Pointers } from "./pointers.js";
import { Stamp } from "./stamp.js";
import { StatePicker, inState } from "./state-picker.js";
import { MAX_CELLS } from "./stroke.js";
import { bindUndo } from "./undo.js";

const TOO_FAR = "The cells are too small to draw on from here. Zoom in first.";
/** The library's patterns are all for this rule. */
const LIFE = "B3/S23";

export class Tools {
  /** @type {import("./pointers.js").Tool} */
  #chosen = "paint";
  /** @type {Stamp | null} */
  #stamp = null;
  /** @type {Point | null} Where the stamp last landed. With no pointer on the board, its ghost waits there. */
  #resting = null;
  /** The situation in which a drag was last explained. Once is enough, since a viewer's drag also pans. */
  #explainedIn = "";
  #parts;
  #states;
  #pasting;
  #pointers;
  #caret;

  /** @param {Pick<Parts, "session" | "camera" | "drafts" | "viewport" | "rights" | "play" | "company" | "panel">} parts */
  constructor(parts) {
    this.#parts = parts;
    const [{ session, camera, drafts, play }, canvas] = [parts, find("#board", HTMLCanvasElement)];
    const listener = {
      tool: () => this.tool,
      onStroke: (/** @type {import("./stroke.js").Stroke} */ stroke) => this.#land(stroke),
      onStamp: (/** @type {Point} */ cell) => this.#place(cell),
      onPutAway: () => this.#hold(null),
      onIdle: (/** @type {boolean} */ isDrag) => this.#explain(isDrag),
      onChange: redraw,
    };
    this.#pointers = new Pointers(canvas, camera, listener);
    this.#caret = new Caret(canvas, camera, listener);
    this.#states = new StatePicker(session);
    this.#pasting = new Pasting(session, (stamp, warnings) => this.#pickUp(stamp, warnings));
    const library = new Library(({ name, pattern }) => {
      const rule = session.settings?.rule;
      this.#pickUp(new Stamp(name, pattern, { name }), rule === LIFE ? [] : [`The pattern was made for ${LIFE}, and this board runs ${rule}.`]);
    });
    for (const id of ["#open-patterns", "#afford"]) {
      onClick(id, () => library.open(play.cellsLeft === null ? null : { cells: play.cellsLeft, side: play.own?.plot?.w ?? Infinity }));
    }
    for (const tool of /** @type {const} */ (["paint", "erase", "pan"])) onClick(`#${tool}`, () => this.#choose(tool));
    for (const turn of /** @type {const} */ (["clockwise", "anticlockwise", "left-right", "top-bottom"])) {
      onClick(`#${turn}`, () => (this.#stamp?.turn(turn), redraw()));
    }
    onClick("#drop-stamp", () => this.#hold(null));
    bindUndo(session, drafts, play);
    session.on("scene", () => play.match && play.cellsLeft === null && this.#hold(null));
    onFrame(() => this.#states.show(this.tool === "paint"));
  }

  /** What a press would use just now. Every way of drawing asks this. */
  get tool() {
    const { rights, viewport, panel } = this.#parts;
    if (!rights.may("painter") || viewport.isFar || panel.crowdsBoard || this.#pasting.isReading) return "pan";
    return this.#stamp ? "stamp" : this.#chosen;
  }

  /** Whether the board must keep still. */
  get isInUse() {
    return this.#stroke !== null || this.tool === "stamp";
  }

  /** The pointer's place on the screen, unless that is so far out that no cell can be there. */
  get hover() {
    const [place, { camera }] = [this.#pointers.hover, this.#parts];
    return place && camera.isEndless && !contains(camera.extent, { ...camera.cellAt(place), w: 1, h: 1 }) ? null : place;
  }

  get caretCell() {
    return this.#caret.cell;
  }

  /** What the player is about to put down. */
  get preview() {
    const stroke = this.#stroke;
    if (stroke) return { cells: inState(stroke.cells, this.#states.chosen), erases: stroke.erases };
    const landing = this.tool === "stamp" && this.#landingAround(this.#aim);
    return landing ? { cells: landing.cells, erases: false } : null;
  }

  /** Puts the stamp down where its ghost is. Returns whether there is one. */
  drop() {
    if (this.tool === "stamp") this.#place(this.#aim);
    return this.#stamp !== null || this.#pasting.isReading;
  }

  /** Gives up the stroke, the paste or the stamp. Returns whether there was any. */
  cancel() {
    const hadStamp = this.#stamp !== null;
    if (this.#pointers.cancel() || this.#pasting.cancel()) return true;
    this.#hold(null);
    return hadStamp;
  }

  get #stroke() {
    return this.#pointers.stroke ?? this.#caret.stroke;
  }

  get #aim() {
    const [{ camera }, place, resting] = [this.#parts, this.hover, this.#resting];
    const shown = resting && contains(camera.visible(), { ...resting, w: 1, h: 1 }) ? resting : null;
    return this.#caret.cell ?? (place ? camera.cellAt(place) : shown) ?? camera.cellAt({ x: camera.screen.w / 2, y: camera.screen.h / 2 });
  }

  /** @param {Point} cell */
  #landingAround(cell) {
    const { camera, session } = this.#parts;
    return this.#stamp?.around(cell, camera, session.settings?.edges === "wrap");
  }

  /** @param {import("./pointers.js").Tool} tool */
  #choose(tool) {
    this.#chosen = tool;
    this.#hold(null);
    this.#parts.panel.makeWay();
    if (tool !== "pan" && this.#parts.viewport.isFar) advise(TOO_FAR);
  }

  /** @param {Stamp | null} stamp */
  #hold(stamp) {
    this.#pasting.cancel();
    [this.#stamp, this.#resting] = [stamp, null];
    write("#stamp span", stamp?.name ?? "");
    find("#stamp", HTMLElement).hidden = !stamp;
  }

  /**
   * @param {Stamp} stamp
   * @param {string[]} warnings
   */
  #pickUp(stamp, warnings) {
    const [{ session, rights, viewport, panel }, canvas] = [this.#parts, find("#board", HTMLElement)];
    if (!rights.may("painter")) return rights.explain();
    this.#hold(stamp);
    showExtras(false);
    panel.makeWay();
    const rule = session.settings?.rule;
    warnings.forEach((warning) => warn(warning, () => this.#stamp === stamp && session.settings?.rule === rule));
    if (viewport.isFar) advise(TOO_FAR);
    // The dialog hands the focus back to its button, and the keys would be that button's.
    canvas.focus();
    if (canvas.matches(":focus-visible") && !this.hover && !this.#caret.cell) this.#caret.show();
  }

  /** @param {boolean} isDrag */
  #explain(isDrag) {
    const { rights, viewport, panel } = this.#parts;
    if (panel.crowdsBoard) return isDrag || panel.makeWay();
    if (isDrag && (this.#chosen === "pan" || this.#explainedIn === rights.situation)) return;
    if (!rights.may("painter")) {
      this.#explainedIn = rights.situation;
      rights.explain();
    } else if (viewport.isFar && !isDrag) {
      advise(TOO_FAR);
    }
  }

  /** @param {import("./stroke.js").Stroke} stroke */
  #land(stroke) {
    const { session, camera, company, play } = this.#parts;
    if (stroke.cells.length === MAX_CELLS) warn(`A stroke has at most ${count(MAX_CELLS, "cell")}, so the rest was left out.`);
    // The board may have shrunk since the stroke began.
    stroke.keepOnly((cell) => contains(camera.extent, cell));
    const closed = session.you && !play.match ? closedAreas(company.locks, session.you) : [];
    if (stroke.keepOnly((cell) => !closed.some((area) => contains(area, cell)))) advise("A host has locked that area, so you cannot draw in it.");
    const { cells, erases } = stroke;
    const state = erases ? 1 : this.#states.chosen;
    if (cells.length > 0) this.#send({ type: erases ? "erase" : "paint", cells, ...(state > 1 && { state }) }, { cells: inState(cells, state), erases });
  }

  /** @param {Point} cell */
  #place(cell) {
    const landing = this.#landingAround(cell);
    this.#resting = cell;
    if (landing) this.#send(landing.command, { cells: landing.cells, erases: false });
  }

  /**
   * @param {Command} command
   * @param {import("../net/drafts.js").Shape} shape
   */
  #send(command, shape) {
    const { play, drafts } = this.#parts;
    if (!play.takes(shape, command.type === "place")) drafts.send(command, shape).catch(complain);
  }
}
