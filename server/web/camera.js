// Which part of the board the canvas shows. Lengths on the screen are in CSS pixels.

const MAX_ZOOM = 64;
const MARGIN = 12;

/** Cells start within 2^50 and travel at most as far again. Twice this is still an exact number. */
const REACH = 3 * 2 ** 50;
const PLANE = { x: -REACH, y: -REACH, w: 2 * REACH, h: 2 * REACH };

export class Camera {
  /** The cell at the screen's middle. At 2^50 a number holds only quarters, so the fraction is kept apart. */
  #origin = { x: 0, y: 0 };
  #fraction = { x: 0, y: 0 };
  /** A bounded board, or a plane's home area. */
  home = { x: 0, y: 0, w: 0, h: 0 };
  isPlane = false;
  screen = { w: 1, h: 1 };
  /** Pixels a cell. */
  zoom = 1;
  /** Whether the player has moved the view since it was last fitted. */
  isMoved = false;

  /** Everywhere that a cell can be. */
  get extent() {
    return this.isPlane ? PLANE : this.home;
  }

  /**
   * The zoom at which an area just fits.
   * @param {Area} area
   */
  zoomFor({ w, h }) {
    const room = (/** @type {number} */ side) => Math.max(side - 2 * MARGIN, 1);
    return Math.min(room(this.screen.w) / w, room(this.screen.h) / h, MAX_ZOOM);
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
    const zoom = Math.min(this.screen.w / view.w, this.screen.h / view.h);
    this.show(view, clamp(zoom, this.zoomFor(this.extent) / 2, MAX_ZOOM));
  }

  /**
   * The screen in whole cells, off the board too. Its size stays the same through a pan.
   * @returns {Area}
   */
  outline() {
    const [w, h] = [this.screen.w, this.screen.h].map((side) => clamp(Math.floor(side / this.zoom), 1, 2 * REACH));
    return { x: this.#origin.x - Math.floor(w / 2), y: this.#origin.y - Math.floor(h / 2), w, h };
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#move(-dx / this.zoom, -dy / this.zoom);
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
    return { x: this.#origin.x + Math.floor(x), y: this.#origin.y + Math.floor(y) };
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
    return {
      x: this.screen.w / 2 + (x - this.#origin.x - this.#fraction.x) * this.zoom,
      y: this.screen.h / 2 + (y - this.#origin.y - this.#fraction.y) * this.zoom,
    };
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
    const { screen, zoom } = this;
    return { x: this.#fraction.x + (x - screen.w / 2) / zoom, y: this.#fraction.y + (y - screen.h / 2) / zoom };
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
