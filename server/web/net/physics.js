// Steps tiles exactly as the server does, by the table that it has sent.

import { TILE, TILE_CELLS, Tile, keyOf } from "./tile.js";

/** A tile with the cells around it. */
const SIDE = TILE + 2;
const AROUND = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy]));
const [HEAD, TAIL, WIRE] = [1, 2, 3];

/** @typedef {Map<string, Tile>} Tiles */

/** One direction of the board, counted in tiles. */
class Axis {
  /**
   * @param {number | undefined} cells None if it has no end.
   * @param {boolean} wraps
   */
  constructor(cells, wraps) {
    this.cells = cells ?? Infinity;
    this.tiles = Math.ceil(this.cells / TILE);
    this.wraps = wraps;
  }

  /** @param {number} place Returns null behind a wall. */
  locate(place) {
    if (this.wraps) return (place + this.tiles) % this.tiles;
    return this.tiles === Infinity || (place >= 0 && place < this.tiles) ? place : null;
  }

  /** @param {number} place */
  length(place) {
    return Math.min(TILE, this.cells - place * TILE);
  }

  /**
   * Where the cells of the tile on one side start there, where they start in the surroundings of this one, and how many they are.
   * @param {number} place
   * @param {number} side
   * @param {number} neighbour
   */
  overlap(place, side, neighbour) {
    if (side === 0) return [0, 1, this.length(place)];
    return side < 0 ? [this.length(neighbour) - 1, 0, 1] : [0, this.length(place) + 1, 1];
  }
}

export class Physics {
  #tables;
  #across;
  #down;
  #neighbours;
  #ties;
  /** By twice a cell's state, plus 1 if it fires. */
  #nextStates;
  /** These are the surroundings of the tile that is being stepped. */
  #firing = new Uint8Array(SIDE * SIDE);
  #owners = new Uint32Array(SIDE * SIDE);
  #isRowAlive = new Uint8Array(SIDE);

  /** @param {PhysicsEvent} given */
  constructor(given) {
    const bitsOf = (/** @type {string} */ bytes) => Uint8Array.from({ length: 512 }, (_, bit) => (bytes.charCodeAt(bit >> 3) >> (7 - (bit & 7))) & 1);
    this.#tables = [given.table, given.odd_table ?? given.table].map((table) => bitsOf(atob(table)));
    this.#across = new Axis(given.width, given.wraps[0]);
    this.#down = new Axis(given.height, given.wraps[1]);
    this.#neighbours = given.neighbours.map(([dx, dy]) => dy * SIDE + dx);
    this.#ties = given.ties;
    this.#nextStates = Uint8Array.from({ length: 2 * given.states }, (_, index) => {
      const [state, fires] = [index >> 1, index % 2 === 1];
      if (given.wireworld) return [0, TAIL, WIRE, fires ? HEAD : WIRE][state];
      return state <= 1 && fires ? 1 : state && (state + 1) % given.states;
    });
  }

  /**
   * The tiles with live cells, one generation after this one.
   * @param {Tiles} tiles
   * @param {number} generation
   */
  step(tiles, generation) {
    const [next, done] = [/** @type {Tiles} */ (new Map()), new Set()];
    for (const tile of tiles.values()) {
      for (const [dx, dy] of AROUND) {
        const [column, row] = [this.#across.locate(tile.column + dx), this.#down.locate(tile.row + dy)];
        if (column === null || row === null || done.has(keyOf(column, row))) continue;
        done.add(keyOf(column, row));
        const stepped = this.#stepTile(tiles, column, row, this.#tables[generation % 2]);
        if (stepped?.population) next.set(keyOf(column, row), stepped);
      }
    }
    return next;
  }

  /**
   * @param {Tiles} tiles
   * @param {number} column
   * @param {number} row
   * @param {Uint8Array} table
   */
  #stepTile(tiles, column, row, table) {
    const sole = this.#gather(tiles, column, row);
    const [firing, isRowAlive, nextStates] = [this.#firing, this.#isRowAlive, this.#nextStates];
    if (!isRowAlive.includes(1)) return null;
    const old = tiles.get(keyOf(column, row)) ?? new Tile(column, row);
    const [before, states, width, height] = [old.states, new Uint8Array(TILE_CELLS), this.#across.length(column), this.#down.length(row)];
    for (let y = 0; y < height; y++) {
      if ((isRowAlive[y] | isRowAlive[y + 1] | isRowAlive[y + 2]) === 0) continue;
      // The block starts two columns early, to take in the left one and the middle one.
      for (let x = -2, block = 0; x < width; x++) {
        const at = y * SIDE + x + 2;
        block = ((block << 1) & 0b110110110) | (firing[at] << 6) | (firing[at + SIDE] << 3) | firing[at + 2 * SIDE];
        if (x >= 0) states[y * TILE + x] = nextStates[(before[y * TILE + x] << 1) | table[block]];
      }
    }
    return new Tile(column, row, states, sole ?? this.#heirs(old, states));
  }

  /**
   * Copies a tile's surroundings. Returns the owner of all of them, if they have just one.
   * @param {Tiles} tiles
   * @param {number} column
   * @param {number} row
   */
  #gather(tiles, column, row) {
    const [firing, owners, isRowAlive] = [this.#firing.fill(0), this.#owners, this.#isRowAlive.fill(0)];
    const parts = AROUND.flatMap(([dx, dy]) => {
      const [x, y] = [this.#across.locate(column + dx), this.#down.locate(row + dy)];
      const tile = x !== null && y !== null && tiles.get(keyOf(x, y));
      return tile ? [{ tile, across: this.#across.overlap(column, dx, tile.column), down: this.#down.overlap(row, dy, tile.row) }] : [];
    });
    const first = parts[0]?.tile.owners;
    const sole = typeof first === "number" && parts.every(({ tile }) => tile.owners === first) ? first : null;
    for (const { tile, across: [fromX, toX, width], down: [fromY, toY, height] } of parts) {
      const { states } = tile;
      for (let y = 0; y < height; y++) {
        const from = (fromY + y) * TILE + fromX;
        const to = (toY + y) * SIDE + toX;
        let allStates = 0;
        for (let x = 0; x < width; x++) {
          allStates |= states[from + x];
          firing[to + x] = Number(states[from + x] === 1);
        }
        if (allStates === 0) continue;
        isRowAlive[toY + y] = 1;
        for (let x = 0; sole === null && x < width; x++) owners[to + x] = tile.ownerAt(from + x);
      }
    }
    return sole;
  }

  /**
   * A survivor keeps its owner, and a newborn takes that of most of its parents.
   * @param {Tile} old
   * @param {Uint8Array} states
   */
  #heirs(old, states) {
    const owners = new Uint32Array(TILE_CELLS);
    for (let index = 0; index < TILE_CELLS; index++) {
      if (states[index] !== 0) owners[index] = old.states[index] === 0 ? this.#elect(index % TILE, Math.floor(index / TILE)) : old.ownerAt(index);
    }
    return owners;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #elect(x, y) {
    const [at, neighbours, firing, owners] = [(y + 1) * SIDE + x + 1, this.#neighbours, this.#firing, this.#owners];
    let [most, tied] = [0, 0];
    for (let parent = 0; parent < neighbours.length; parent++) {
      if (firing[at + neighbours[parent]] === 0) continue;
      let votes = 0;
      for (const offset of neighbours) votes += firing[at + offset] & Number(owners[at + offset] === owners[at + neighbours[parent]]);
      if (votes > most) [most, tied] = [votes, 0];
      if (votes === most) tied |= 1 << parent;
    }
    return owners[at + neighbours[Number(this.#ties?.[tied])]];
  }
}
