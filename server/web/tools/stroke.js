// A drag's cells. They are sent all at once, so that a shape drawn on a running board lands whole.

import { contains } from "../view/area.js";

export const MAX_CELLS = 100_000;
/** More cells than a screen shows. A longer jump was the view's doing, and is not joined by a line. */
const MAX_JUMP = 10_000;

export class Stroke {
  /** @type {Map<string, [number, number]>} */
  #cells = new Map();
  /** @type {Point | null} */
  #last = null;

  /** @param {boolean} erases */
  constructor(erases) {
    this.erases = erases;
  }

  get cells() {
    return [...this.#cells.values()];
  }

  /**
   * Adds the line from the last cell to this one, less what lies off the board.
   * @param {Point} to
   * @param {{ extent: Area, isHexagonal: boolean }} board
   */
  extend(to, { extent, isHexagonal }) {
    const last = this.#last;
    const from = last && Math.hypot(to.x - last.x, to.y - last.y) <= MAX_JUMP ? last : to;
    const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
    let before = from;
    for (let step = 1; step <= steps; step++) {
      const x = from.x + Math.round(((to.x - from.x) * step) / steps);
      const y = from.y + Math.round(((to.y - from.y) * step) / steps);
      // In a honeycomb, cells do not touch along this diagonal.
      if (isHexagonal && (x - before.x) * (y - before.y) < 0) this.#add(x, before.y, extent);
      this.#add(x, y, extent);
      before = { x, y };
    }
    this.#last = to;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Area} extent
   */
  #add(x, y, extent) {
    if (this.#cells.size < MAX_CELLS && contains(extent, { x, y, w: 1, h: 1 })) this.#cells.set(`${x} ${y}`, [x, y]);
  }

  /** The next cell is not joined to the last. */
  lift() {
    this.#last = null;
  }

  /**
   * Leaves out the cells that fail a test, and returns whether there were any.
   * @param {(cell: Area) => boolean} test
   */
  keepOnly(test) {
    const before = this.#cells.size;
    for (const [key, [x, y]] of this.#cells) if (!test({ x, y, w: 1, h: 1 })) this.#cells.delete(key);
    return this.#cells.size < before;
  }
}
