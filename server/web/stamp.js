// A pattern in the player's hand.

import { boundsOf, runsOf } from "./rle.js";

/** @typedef {"clockwise" | "anticlockwise" | "left-right" | "top-bottom"} Turn */

/** @type {Record<Turn, (cell: Cell) => Cell>} */
const TURNS = {
  clockwise: ([x, y]) => [-y, x],
  anticlockwise: ([x, y]) => [y, -x],
  "left-right": ([x, y]) => [-x, y],
  "top-bottom": ([x, y]) => [x, -y],
};

export class Stamp {
  /**
   * @param {string} name
   * @param {string} pattern As RLE.
   */
  constructor(name, pattern) {
    this.name = name;
    /** @type {Cell[]} */
    this.cells = runsOf(pattern).flatMap(({ x, y, w }) => Array.from({ length: w }, (_, along) => /** @type {Cell} */ ([x + along, y])));
  }

  /** @param {Turn} turn */
  turn(turn) {
    this.cells = this.cells.map(TURNS[turn]);
  }

  /**
   * @param {Point} middle
   * @returns {Cell[]}
   */
  cellsAround(middle) {
    const { x, y, w, h } = boundsOf(this.cells);
    const [dx, dy] = [middle.x - x - Math.floor(w / 2), middle.y - y - Math.floor(h / 2)];
    return this.cells.map((cell) => [cell[0] + dx, cell[1] + dy]);
  }
}
