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

/** @type {typeof TURNS} A turn is by a sixth. */
const TURNS_IN_HONEYCOMB = {
  clockwise: ([x, y]) => [x - y, x],
  anticlockwise: ([x, y]) => [y, y - x],
  "left-right": ([x, y]) => [y - x, y],
  "top-bottom": ([x, y]) => [x - y, -y],
};

export class Stamp {
  /**
   * @param {string} name
   * @param {string} pattern As RLE.
   */
  constructor(name, pattern) {
    this.name = name;
    /** @type {Cell[]} */
    this.cells = runsOf(pattern).flatMap(({ x, y, w, state }) => Array.from({ length: w }, (_, along) => /** @type {Cell} */ ([x + along, y, state])));
  }

  /**
   * @param {Turn} turn
   * @param {boolean} isHexagonal
   */
  turn(turn, isHexagonal) {
    this.cells = this.cells.map((cell) => {
      const [x, y] = (isHexagonal ? TURNS_IN_HONEYCOMB : TURNS)[turn](cell);
      return [x, y, cell[2]];
    });
  }

  /**
   * @param {Point} middle
   * @returns {Cell[]}
   */
  cellsAround(middle) {
    const { x, y, w, h } = boundsOf(this.cells);
    const [dx, dy] = [middle.x - x - Math.floor(w / 2), middle.y - y - Math.floor(h / 2)];
    return this.cells.map((cell) => [cell[0] + dx, cell[1] + dy, cell[2]]);
  }
}
