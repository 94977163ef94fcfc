// Which part of the board the canvas shows. Lengths on the screen are in CSS pixels.

import { endlessAxes } from "../ui/page.js";

const MAX_ZOOM = 64;
const MARGIN = 12;

/** Cells start within 2^50 and travel at most as far again. Twice this is still an exact number. */
const REACH = 3 * 2 ** 50;
/** How far apart a honeycomb's rows are, for cells that are 1 apart. */
const ROW_HEIGHT = Math.sqrt(3) / 2;

export class Camera {
  /** The cell at the screen's middle. At 2^50 a number holds only quarters, so the fraction is kept apart. */
  #origin = { x: 0, y: 0 };
  #fraction = { x: 0, y: 0 };
  /** A bounded board, or the home area of one with no end. */
  home = { x: 0, y: 0, w: 0, h: 0 };
  /** Whether the board has no end sideways, and up and down. */
  endless = { x: false, y: false };
  /** Whether each row lies half a cell left of the one above. */
  isHexagonal = false;
  screen = { w: 1, h: 1 };
  /** Pixels a cell. */
  zoom = 1;
  /** Whether the player has moved the view since it was last fitted. */
  isMoved = false;

  /** Everywhere that a cell can be. */
  get extent() {
    const [across, down] = [this.endless.x && { x: -REACH, w: 2 * REACH }, this.endless.y && { y: -REACH, h: 2 * REACH }];
    return { ...this.home, ...across, ...down };
  }

  get isEndless() {
    return this.endless.x || this.endless.y;
  }

  /**
   * So many columns and rows as a distance on the screen, in widths of a cell.
   * @param {Point} cells
   */
  project({ x, y }) {
    return this.isHexagonal ? { x: x - y / 2, y: y * ROW_HEIGHT } : { x, y };
  }

  /**
   * A distance on the screen, as columns and rows.
   * @param {number} dx
   * @param {number} dy
   */
  #inCells(dx, dy) {
    const [x, y] = [dx / this.zoom, dy / this.zoom];
    return this.isHexagonal ? { x: x + y / ROW_HEIGHT / 2, y: y / ROW_HEIGHT } : { x, y };
  }

  /**
   * The zoom at which an area just fits.
   * @param {Area} area
   */
  zoomFor({ w, h }) {
    const room = (/** @type {number} */ side) => Math.max(side - 2 * MARGIN, 1);
    const size = this.project({ x: w, y: -h });
    return Math.min(room(this.screen.w) / size.x, room(this.screen.h) / -size.y, MAX_ZOOM);
  }

  /**
   * Puts an area in the middle of the screen.
   * @param {Area} area
   * @param {number} zoom
   */
  show({ x, y, w, h }, zoom) {
    this.zoom = zoom;
    this.#origin = { x, y };
    this.#fraction = { x: 0, y: 0 };
    this.#move(w / 2, h / 2);
  }

  /** @param {Settings} board */
  shape(board) {
    this.home = { x: 0, y: 0, w: board.width, h: board.height };
    this.endless = endlessAxes(board);
    this.isHexagonal = board.neighbourhood === "hexagonal";
  }

  /**
   * Every cell stays where it is, counted from the top left.
   * @param {{ w: number, h: number }} screen
   */
  resize(screen) {
    const { x, y } = this.#inCells((screen.w - this.screen.w) / 2, (screen.h - this.screen.h) / 2);
    this.screen = screen;
    this.#move(x, y);
  }

  /**
   * Puts a cell in the middle of the screen, as the player's own move.
   * @param {Point} cell
   */
  goTo({ x, y }, zoom = this.zoom) {
    this.show({ x, y, w: 1, h: 1 }, clamp(zoom, this.zoomFor(this.extent) / 2, MAX_ZOOM));
    this.isMoved = true;
  }

  /**
   * Shows all of another player's view.
   * @param {Area} view
   */
  fillWith(view) {
    const size = this.project({ x: view.w, y: -view.h });
    const zoom = Math.min(this.screen.w / size.x, this.screen.h / -size.y);
    this.show(view, clamp(zoom, this.zoomFor(this.extent) / 2, MAX_ZOOM));
  }

  /**
   * The screen in whole cells, off the board too. Its size stays the same through a pan.
   * @returns {Area}
   */
  outline() {
    const size = this.#inCells(this.screen.w, -this.screen.h);
    const [w, h] = [size.x, -size.y].map((side) => clamp(Math.floor(side), 1, 2 * REACH));
    return { x: this.#origin.x - Math.floor(w / 2), y: this.#origin.y - Math.floor(h / 2), w, h };
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const { x, y } = this.#inCells(-dx, -dy);
    this.#move(x, y);
    this.isMoved ||= dx !== 0 || dy !== 0;
  }

  /**
   * @param {number} factor
   * @param {Point} [anchor] The place on the screen that stays still.
   */
  magnify(factor, anchor = { x: this.screen.w / 2, y: this.screen.h / 2 }) {
    const before = this.#fromOrigin(anchor);
    this.zoom = clamp(this.zoom * factor, this.zoomFor(this.extent) / 2, MAX_ZOOM);
    const after = this.#fromOrigin(anchor);
    this.#move(before.x - after.x, before.y - after.y);
    this.isMoved = true;
  }

  /**
   * The cell at a place on the screen, exactly.
   * @param {Point} point
   */
  cellAt(point) {
    const { x, y } = this.#fromOrigin(point);
    const distance = (/** @type {Point} */ cell) => Math.hypot(...Object.values(this.project({ x: x - cell.x - 0.5, y: y - cell.y - 0.5 })));
    // A hexagon's corners reach into the squares beside its own.
    const near = this.isHexagonal ? [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]] : [[0, 0]];
    const [cell] = near.map(([dx, dy]) => ({ x: Math.floor(x) + dx, y: Math.floor(y) + dy })).sort((a, b) => distance(a) - distance(b));
    return { x: this.#origin.x + cell.x, y: this.#origin.y + cell.y };
  }

  /**
   * A place on the screen in cells, with as much of a fraction as a number can hold.
   * @param {Point} point
   */
  toBoard(point) {
    const { x, y } = this.#fromOrigin(point);
    return { x: this.#origin.x + x, y: this.#origin.y + y };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    const offset = this.project({ x: x - this.#origin.x - this.#fraction.x, y: y - this.#origin.y - this.#fraction.y });
    return { x: this.screen.w / 2 + offset.x * this.zoom, y: this.screen.h / 2 + offset.y * this.zoom };
  }

  /**
   * The board's cells that are on the screen, or within a margin of it.
   * @returns {Area}
   */
  visible(marginCells = 0) {
    const { extent, screen } = this;
    const [from, to] = [this.cellAt({ x: 0, y: 0 }), this.cellAt({ x: screen.w, y: screen.h })];
    const x = clamp(from.x - marginCells, extent.x, extent.x + extent.w - 1);
    const y = clamp(from.y - marginCells, extent.y, extent.y + extent.h - 1);
    const right = clamp(to.x + 1 + marginCells, x + 1, extent.x + extent.w);
    const bottom = clamp(to.y + 1 + marginCells, y + 1, extent.y + extent.h);
    return { x, y, w: right - x, h: bottom - y };
  }

  /**
   * How many cells a place on the screen is from the origin's corner.
   * @param {Point} point
   */
  #fromOrigin({ x, y }) {
    const offset = this.#inCells(x - this.screen.w / 2, y - this.screen.h / 2);
    return { x: this.#fraction.x + offset.x, y: this.#fraction.y + offset.y };
  }

  /**
   * Moves the screen's middle by so many cells, but not off the board.
   * @param {number} dx
   * @param {number} dy
   */
  #move(dx, dy) {
    const { x, y, w, h } = this.extent;
    [this.#origin.x, this.#fraction.x] = carry(this.#origin.x, this.#fraction.x + dx, x, x + w);
    [this.#origin.y, this.#fraction.y] = carry(this.#origin.y, this.#fraction.y + dy, y, y + h);
  }
}

/**
 * A sum within limits, as a whole number and a fraction below one.
 * @param {number} whole
 * @param {number} rest
 * @param {number} least
 * @param {number} most
 */
function carry(whole, rest, least, most) {
  const sum = whole + Math.floor(rest);
  return sum >= least && sum < most ? [sum, rest - Math.floor(rest)] : [clamp(sum, least, most), 0];
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
