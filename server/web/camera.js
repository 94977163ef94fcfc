// Which part of the board the canvas shows. Lengths on the screen are in CSS pixels.

const MAX_ZOOM = 64;
const MARGIN = 12;

export class Camera {
  board = { w: 1, h: 1 };
  screen = { w: 1, h: 1 };
  /** The cell coordinates of the screen's middle. */
  centre = { x: 0, y: 0 };
  /** Pixels a cell. */
  zoom = 1;
  /** Until the player moves it, the view follows changes of size. */
  isFitted = true;

  #fittingZoom() {
    const room = (/** @type {number} */ side) => Math.max(side - 2 * MARGIN, 1);
    return Math.min(room(this.screen.w) / this.board.w, room(this.screen.h) / this.board.h, MAX_ZOOM);
  }

  fit() {
    this.zoom = this.#fittingZoom();
    this.centre = { x: this.board.w / 2, y: this.board.h / 2 };
    this.isFitted = true;
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const { x, y } = this.centre;
    this.centre = { x: clamp(x - dx / this.zoom, 0, this.board.w), y: clamp(y - dy / this.zoom, 0, this.board.h) };
    this.isFitted = false;
  }

  /**
   * @param {number} factor
   * @param {Point} [anchor] The place on the screen that stays still.
   */
  magnify(factor, anchor = { x: this.screen.w / 2, y: this.screen.h / 2 }) {
    const cell = this.toBoard(anchor);
    this.zoom = clamp(this.zoom * factor, this.#fittingZoom() / 2, MAX_ZOOM);
    const moved = this.toScreen(cell);
    this.pan(anchor.x - moved.x, anchor.y - moved.y);
  }

  /** @param {Point} point */
  toBoard({ x, y }) {
    const { centre, screen, zoom } = this;
    return { x: centre.x + (x - screen.w / 2) / zoom, y: centre.y + (y - screen.h / 2) / zoom };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    const { centre, screen, zoom } = this;
    return { x: screen.w / 2 + (x - centre.x) * zoom, y: screen.h / 2 + (y - centre.y) * zoom };
  }

  /**
   * The board's cells that are on the screen, or within a margin of it.
   * @returns {Area}
   */
  visible(marginCells = 0) {
    const [from, to] = [this.toBoard({ x: 0, y: 0 }), this.toBoard({ x: this.screen.w, y: this.screen.h })];
    const x = clamp(Math.floor(from.x) - marginCells, 0, this.board.w - 1);
    const y = clamp(Math.floor(from.y) - marginCells, 0, this.board.h - 1);
    const right = clamp(Math.ceil(to.x) + marginCells, x + 1, this.board.w);
    const bottom = clamp(Math.ceil(to.y) + marginCells, y + 1, this.board.h);
    return { x, y, w: right - x, h: bottom - y };
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
