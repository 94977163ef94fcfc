// What is drawn over the cells: locks, the other players' cursors and drafts, sparks, and where someone points.

import { runsOf } from "../tools/rle.js";
import { contains } from "../view/area.js";
import { closedAreas } from "./rights.js";

const SPARK_MS = 600;
const POINT_MS = 2500;
const MAX_FLASHES = 20;

export class Company {
  /** @type {Map<number, Cursor>} */
  cursors = new Map();
  /** @type {LockedArea[]} */
  locks = [];
  /** @type {{ place: Point, player: number, name: string, until: number }[]} */
  #flashes = [];
  #people;

  /**
   * @param {import("../net/session.js").Session} session
   * @param {import("./people.js").People} people
   */
  constructor(session, people) {
    this.#people = people;
    // A new connection is told afresh.
    session.on("welcome", () => ([this.cursors, this.locks] = [new Map(), []]));
    session.on("spark", (cell) => this.#flash(cell, 0, "", SPARK_MS));
    session.on("point", (pointing) => this.#flash(pointing, pointing.player, pointing.name, POINT_MS));
    session.on("locks", ({ locks }) => people.learnNames((this.locks = locks).flatMap(({ players }) => players)));
    session.on("presence", ({ cursors }) => {
      for (const cursor of cursors) if (cursor.player !== session.you?.id) this.cursors.set(cursor.player, cursor);
    });
    session.on("players", ({ players, count }) => {
      const here = new Set(players.map(({ id }) => id));
      for (const player of this.cursors.keys()) if (count === here.size && !here.has(player)) this.cursors.delete(player);
    });
  }

  /**
   * @param {Point} cell
   * @param {number} player
   * @param {string} name
   * @param {number} duration
   */
  #flash({ x, y }, player, name, duration) {
    const flash = { place: { x: x + 0.5, y: y + 0.5 }, player, name, until: performance.now() + duration };
    this.#flashes = [...this.#flashes.slice(-MAX_FLASHES), flash];
  }

  /**
   * @param {import("../view/painter.js").Painter} painter
   * @param {You} you
   */
  paintLocks(painter, you) {
    const closed = closedAreas(this.locks, you);
    for (const { areas, players, kind } of this.locks.filter((lock) => lock.kind !== "fence")) {
      const isMine = players.includes(you.id);
      const isShut = areas.every((area) => closed.some((other) => contains(other, area)));
      const others = kind && players.length === 0 ? "Free plot" : `${players.map((player) => this.#people.nameOf(player)).join(", ") || "Hosts"} only`;
      const label = isMine ? (isShut ? "Yours, but locked for now" : "Your plot") : others;
      for (const area of areas) painter.lock(area, isMine ? you.id : (players.at(0) ?? 0), label, isMine);
    }
  }

  /**
   * @param {import("../view/painter.js").Painter} painter
   * @returns {boolean} Whether the next frame would differ.
   */
  paint(painter) {
    for (const { player, x, y, draft } of this.cursors.values()) {
      if (draft) painter.draft(piecesOf(draft), player, draft.erase ?? false);
      if (x !== undefined && y !== undefined) painter.marker({ x, y }, player, this.#people.nameOf(player), 4);
    }
    const now = performance.now();
    this.#flashes = this.#flashes.filter(({ until }) => until > now);
    for (const { place, player, name, until } of this.#flashes) {
      painter.marker(place, player, name, 6 + (30 * ((until - now) % SPARK_MS)) / SPARK_MS);
    }
    return this.#flashes.length > 0;
  }
}

/**
 * A draft's cells, or the outline of one that was too large to send.
 * @param {Draft} draft
 * @returns {Area[]}
 */
function piecesOf({ area: { x, y, w, h }, pattern }) {
  if (pattern === undefined) return [{ x, y, w, h: 1 }, { x, y: y + h - 1, w, h: 1 }, { x, y, w: 1, h }, { x: x + w - 1, y, w: 1, h }];
  return runsOf(pattern).map((run) => ({ x: x + run.x, y: y + run.y, w: Math.min(run.w, w), h: 1, state: run.state }));
}
