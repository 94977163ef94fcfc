// A pattern in the player's hand. Its cells here are only its ghost: the server places its source, with all that is written in it.

import { boundsOf, cellsOf } from "./rle.js";

/** @typedef {"clockwise" | "anticlockwise" | "left-right" | "top-bottom"} Turn */

export class Stamp {
  #cells;
  #source;
  #flip = false;
  /** Clockwise, after the flip. */
  #steps = 0;
  #isUpsideDown = false;
  /** @type {{ pose: string, cells: Cell[], bounds: Area } | null} The last that was asked for. */
  #turned = null;

  /**
   * @param {string} name
   * @param {string} shape As plain RLE.
   * @param {{ pattern: string } | { name: string }} source What `place` is given.
   */
  constructor(name, shape, source) {
    this.name = name;
    this.#cells = cellsOf(shape);
    this.#source = source;
  }

  get size() {
    return this.#cells.length;
  }

  /** @param {Turn} turn */
  turn(turn) {
    if (turn === "clockwise" || turn === "anticlockwise") this.#steps += turn === "clockwise" ? 1 : -1;
    else [this.#flip, this.#steps] = [!this.#flip, -this.#steps];
    if (turn === "top-bottom") this.#isUpsideDown = !this.#isUpsideDown;
  }

  /**
   * Where it lands with its middle there, and the command for that. It crosses an edge that wraps, and stops at any other.
   * @param {Point} middle
   * @param {import("../view/camera.js").Camera} camera
   * @param {boolean} wraps
   * @returns {{ cells: Cell[], command: Command }}
   */
  around(middle, { extent, isHexagonal }, wraps) {
    // As in `place`: a step is a quarter, or a sixth in a honeycomb.
    const [whole, flip] = [isHexagonal ? 6 : 4, this.#flip];
    const rotate = wrap(this.#steps + (this.#isUpsideDown ? whole / 2 : 0), whole);
    const { cells: turned, bounds } = this.#posed(flip, rotate, Number(isHexagonal));
    /** @type {(middle: number, side: number, start: number, room: number) => number} */
    const corner = (middle, side, start, room) => {
      const wanted = middle - Math.floor(side / 2);
      return wraps ? wrap(wanted, room) : Math.max(Math.min(wanted, start + room - side), start);
    };
    const [x, y] = [corner(middle.x, bounds.w, extent.x, extent.w), corner(middle.y, bounds.h, extent.y, extent.h)];
    const cells = turned.map(([across, down, state]) => {
      const [column, row] = [across - bounds.x + x, down - bounds.y + y];
      return /** @type {Cell} */ (wraps ? [column % extent.w, row % extent.h, state] : [column, row, state]);
    });
    return { cells, command: { type: "place", ...this.#source, x, y, flip, rotate } };
  }

  /**
   * @param {boolean} flip
   * @param {number} rotate
   * @param {number} slant 1 in a honeycomb, or else 0.
   */
  #posed(flip, rotate, slant) {
    const pose = [flip, rotate, slant].join();
    if (this.#turned?.pose === pose) return this.#turned;
    const cells = this.#cells.map(([x, y, state]) => {
      if (flip) x = slant * y - x;
      for (let step = 0; step < rotate; step++) [x, y] = [slant * x - y, x];
      return /** @type {Cell} */ ([x, y, state]);
    });
    return (this.#turned = { pose, cells, bounds: boundsOf(cells) });
  }
}

/**
 * @param {number} value
 * @param {number} period
 */
function wrap(value, period) {
  return ((value % period) + period) % period;
}
