// The player's secret entry. It is ahead of the server's while an `enter` is on its way.

import { count } from "../ui/page.js";
import { advise, complain } from "../ui/status.js";
import { contains } from "../view/area.js";

const MAX_UNDO = 256;

const keyOf = (/** @type {Cell} */ [x, y]) => `${x} ${y}`;

export class Entry {
  /** @type {Cell[]} */
  cells = [];
  /** @type {Cell[]} */
  #servers = [];
  /** @type {Cell[][]} */
  #earlier = [];
  #unanswered = 0;
  #connection;
  #onChange;

  /**
   * @param {import("../net/connection.js").Connection} connection
   * @param {() => void} onChange
   */
  constructor(connection, onChange) {
    this.#connection = connection;
    this.#onChange = onChange;
  }

  /**
   * @param {Cell[]} cells
   * @param {boolean} isNewRound
   */
  adopt(cells, isNewRound) {
    this.#servers = cells;
    if (isNewRound) this.#earlier = [];
    if (isNewRound || this.#unanswered === 0) this.cells = cells;
  }

  /**
   * A stroke stops at the plot's edge. A stamp would be spoilt, so it must fit.
   * @param {import("../net/drafts.js").Shape} shape
   * @param {{ isStamp: boolean, plot: Area, allowance: number }} terms
   */
  draw({ cells, erases }, { isStamp, plot, allowance }) {
    const inside = cells.filter(([x, y]) => contains(plot, { x, y, w: 1, h: 1 })).map(([x, y]) => /** @type {Cell} */ ([x, y]));
    const drawn = new Set(inside.map(keyOf));
    const others = this.cells.filter((cell) => !drawn.has(keyOf(cell)));
    const [cost, left] = [others.length + inside.length - this.cells.length, allowance - this.cells.length];
    if (erases) this.replace(others);
    else if (inside.length === 0 || (isStamp && inside.length < cells.length)) advise("Draw inside your own plot.");
    else if (cost > left) advise(`That takes ${count(cost, "cell")}, and you have ${left} left.`);
    else this.replace([...others, ...inside]);
  }

  /** @param {Cell[]} cells */
  replace(cells) {
    this.#earlier = [...this.#earlier.slice(-MAX_UNDO), this.cells];
    this.#send(cells);
  }

  undo() {
    this.#send(this.#earlier.pop() ?? []);
  }

  /** @param {Cell[]} cells */
  async #send(cells) {
    this.cells = cells;
    this.#unanswered++;
    this.#onChange();
    await this.#connection.ask({ type: "enter", cells: cells.map(([x, y]) => [x, y]) }).catch(complain);
    if (--this.#unanswered === 0) this.cells = this.#servers;
    this.#onChange();
  }
}
