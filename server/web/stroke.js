// A drag's cells. They are sent all at once, so that a shape drawn on a running board lands whole.

import { contains } from "./area.js";

export const MAX_CELLS = 100_000;
/** More cells than a screen shows. A longer jump was the view's doing, and is not joined by a line. */
const MAX_JUMP = 10_000;
const MAX_DRAFT_BYTES = 4096;

export class Stroke {
  /** @type {Map<string, Cell>} */
  #cells = new Map();
  /** @type {Point | null} */
  #last = null;
  #board;

  /**
   * @param {boolean} erases
   * @param {Area} board
   */
  constructor(erases, board) {
    this.erases = erases;
    this.#board = board;
  }

  get cells() {
    return [...this.#cells.values()];
  }

  /**
   * Adds the line from the last cell to this one, less what lies off the board.
   * @param {Point} to
   */
  extend(to) {
    const last = this.#last;
    const from = last && Math.hypot(to.x - last.x, to.y - last.y) <= MAX_JUMP ? last : to;
    const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
    for (let step = 1; step <= steps && this.#cells.size < MAX_CELLS; step++) {
      const x = from.x + Math.round(((to.x - from.x) * step) / steps);
      const y = from.y + Math.round(((to.y - from.y) * step) / steps);
      if (contains(this.#board, { x, y, w: 1, h: 1 })) this.#cells.set(`${x} ${y}`, [x, y]);
    }
    this.#last = to;
  }

  /**
   * Leaves out the cells in these areas, and returns whether there were any.
   * @param {Area[]} areas
   */
  keepOutOf(areas) {
    const before = this.#cells.size;
    for (const [key, [x, y]] of this.#cells) {
      if (areas.some((area) => contains(area, { x, y, w: 1, h: 1 }))) this.#cells.delete(key);
    }
    return this.#cells.size < before;
  }

  /** @returns {Draft | undefined} How other players see it until it lands. */
  toDraft() {
    const cells = this.cells.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    if (cells.length === 0) return undefined;
    const left = cells.reduce((least, [x]) => Math.min(least, x), Infinity);
    const right = cells.reduce((most, [x]) => Math.max(most, x), -Infinity);
    const area = { x: left, y: cells[0][1], w: right - left + 1, h: cells[cells.length - 1][1] - cells[0][1] + 1 };
    const run = (/** @type {number} */ length, /** @type {string} */ tag) => (length > 1 ? length + tag : tag.repeat(length));
    let [pattern, atX, atY] = ["", area.x, area.y];
    for (const [x, y] of cells) {
      pattern += run(y - atY, "$") + run(x - (y > atY ? area.x : atX), "b") + "o";
      [atX, atY] = [x + 1, y];
    }
    return { area, erase: this.erases, pattern: pattern.length < MAX_DRAFT_BYTES ? `${pattern}!` : undefined };
  }
}

/**
 * The rows of live cells in another player's draft.
 * @param {Draft} draft
 * @returns {Area[]}
 */
export function runsOf({ area, pattern = "" }) {
  const runs = [];
  let [x, y] = [0, 0];
  for (const [, digits, tag] of pattern.replace(/^[#x].*|\s/gm, "").matchAll(/(\d*)(\D)/g)) {
    const length = Number(digits || 1);
    if (tag === "o") runs.push({ x: area.x + x, y: area.y + y, w: Math.min(length, area.w), h: 1 });
    [x, y] = tag === "$" ? [0, y + length] : [x + length, y];
  }
  return runs;
}
