// The cells that the server has sent.

import { DEAD, OWNERLESS, inkOf } from "./colours.js";

export const TILE = 64;

export class Replica {
  /** @type {Map<string, Uint8Array>} Each cell's ink, row by row. */
  #tiles = new Map();
  /** @type {{ column: number, row: number, cells: Uint8Array } | null} Saves making a key for each run of a patch. */
  #latest = null;
  /** @type {Map<string, Uint8Array>} Each tile as it was before a packed frame last named it. */
  #priors = new Map();
  /** @type {Map<string, Uint8Array>} Each cell's state. A tile with none above 1 gets its own only when it is asked for. */
  #states = new Map();
  seq = 0;
  generation = 0;
  /** A plane can hold more cells than a number can count. */
  population = 0n;
  /** False if it is more, and the frame had no room to say so. */
  isPopulationExact = true;
  /** False between the messages of a frame that takes several. */
  isWhole = true;

  /**
   * @param {number} column
   * @param {number} row
   */
  tile(column, row) {
    return this.#tiles.get(`${column} ${row}`);
  }

  /**
   * Each cell's state, row by row.
   * @param {number} column
   * @param {number} row
   */
  states(column, row) {
    const key = `${column} ${row}`;
    const states = this.#states.get(key) ?? this.#tiles.get(key)?.map((ink) => Number(ink !== DEAD));
    if (states) this.#states.set(key, states);
    return states;
  }

  /**
   * @param {Frame} frame
   * @param {boolean} isSnapshot
   */
  apply(frame, isSnapshot) {
    if (isSnapshot) this.#clear();
    frame.patches.forEach((patch) => this.#applyPatch(patch));
    this.#noteMoment(frame);
  }

  /** @param {import("./packed.js").PackedFrame} frame */
  applyPacked(frame) {
    if (frame.isSnapshot) this.#clear();
    for (const { column, row, base, runs, owners, states } of frame.tiles) {
      const [key, current] = [`${column} ${row}`, this.#tileToChange(column, row)];
      const [prior, before] = [this.#priors.get(key), current.slice()];
      if (base === "prior" && prior) current.set(prior);
      else if (base !== "current") current.fill(DEAD);
      this.#priors.set(key, before);
      this.#applyPatch({ x: column * TILE, y: row * TILE, w: TILE, h: TILE, runs, owners, states });
    }
    this.#noteMoment(frame);
  }

  #clear() {
    this.#tiles.clear();
    this.#priors.clear();
    this.#states.clear();
    this.#latest = null;
  }

  /** @param {Omit<Frame, "patches">} frame */
  #noteMoment(frame) {
    ({ seq: this.seq, generation: this.generation } = frame);
    this.population = BigInt(frame.population_text ?? frame.population);
    this.isPopulationExact = frame.population_text !== undefined || frame.population < Number.MAX_SAFE_INTEGER;
    this.isWhole = !frame.more;
  }

  /** @param {Patch} patch */
  #applyPatch(patch) {
    if (patch.reset) this.#eachSpan(patch, 0, patch.w * patch.h, (cells, from, to) => cells.fill(DEAD, from, to));
    let start = 0;
    patch.runs.forEach((length, index) => {
      if (index % 2 === 1) this.#eachSpan(patch, start, length, flip);
      start += length;
    });

    const owners = patch.owners ?? [];
    let [pair, left, ink] = [0, 0, OWNERLESS];
    this.#eachSpan(patch, 0, patch.w * patch.h, (cells, from, to) => {
      for (let index = from; index < to; index++) {
        if (cells[index] === DEAD) continue;
        while (left === 0) [left, ink] = [owners[pair++] ?? Infinity, inkOf(owners[pair++] ?? 0)];
        cells[index] = ink;
        left--;
      }
    });
    this.#applyStates(patch);
  }

  /** @param {Patch} patch One with states is a tile. */
  #applyStates({ x, y, states = [] }) {
    const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
    const [key, cells] = [`${column} ${row}`, this.tile(column, row)];
    this.#states.delete(key);
    if (!cells || states.length === 0) return;
    let [pair, left, state] = [0, 0, 1];
    this.#states.set(key, cells.map((ink) => {
      if (ink === DEAD) return 0;
      while (left === 0) [left, state] = [states[pair++] ?? Infinity, states[pair++] ?? 1];
      left--;
      return state;
    }));
  }

  /**
   * Visits a stretch of a rectangle's cells, in pieces that each lie in one row of one tile.
   * @param {Area} area
   * @param {number} start
   * @param {number} length
   * @param {(cells: Uint8Array, from: number, to: number) => void} visit
   */
  #eachSpan(area, start, length, visit) {
    for (let at = start; at < start + length; ) {
      const x = area.x + (at % area.w);
      const y = area.y + Math.floor(at / area.w);
      const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
      const [across, down] = [x - column * TILE, y - row * TILE];
      const span = Math.min(start + length - at, area.x + area.w - x, TILE - across);
      const from = down * TILE + across;
      visit(this.#tileToChange(column, row), from, from + span);
      at += span;
    }
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #tileToChange(column, row) {
    if (this.#latest?.column !== column || this.#latest.row !== row) {
      this.#latest = { column, row, cells: this.tile(column, row) ?? new Uint8Array(TILE * TILE) };
      this.#tiles.set(`${column} ${row}`, this.#latest.cells);
    }
    return this.#latest.cells;
  }
}

/**
 * @param {Uint8Array} cells
 * @param {number} from
 * @param {number} to
 */
function flip(cells, from, to) {
  for (let index = from; index < to; index++) cells[index] = cells[index] === DEAD ? OWNERLESS : DEAD;
}
