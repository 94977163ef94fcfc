// Drawing on the canvas.

import { TILE } from "../net/tile.js";
import { contextOf } from "../ui/page.js";
import { contains, overlap } from "./area.js";
import { DEAD, MARKS, MIDNIGHT, OWNERLESS, css, densityImage, inkOf, pixel } from "./colours.js";

/** Far from every theme's dead cells. */
const UNLOADED = 0x3c414d;
const GRID_FROM_ZOOM = 7;
/** An overview left from much further out would fill the screen with one block, however few cells it stands for. */
const MAX_BLOCK_PIXELS = 64;
/** So few blocks are easily missed, and are drawn as dots. */
const FEW_BLOCKS = 100;
const DOT_PIXELS = 3;
const JOINED = ["wrap", "tube", "shifted", "klein", "cross", "sphere"];
/** From these zooms, a honeycomb's live cells are hexagons, and its dead ones too. */
const [HEXAGONS_FROM_ZOOM, EMPTY_HEXAGONS_FROM_ZOOM] = [8, 16];

/** @typedef {Pick<import("../net/replica.js").Replica, "tile">} Tiled */

/** @param {Area} area */
function* placesIn({ x, y, w, h }) {
  for (let row = Math.floor(y / TILE); row * TILE < y + h; row++) {
    for (let column = Math.floor(x / TILE); column * TILE < x + w; column++) yield { column, row };
  }
}

export class Painter {
  #context;
  #camera;
  /** One pixel for each cell or block, before it is scaled. */
  #scratch = contextOf(document.createElement("canvas"));
  theme = MIDNIGHT;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./camera.js").Camera} camera
   */
  constructor(canvas, camera) {
    this.#context = contextOf(canvas);
    this.#camera = camera;
  }

  /**
   * Starts a frame with an empty board. A wall is a solid line, and an edge that joins another a dashed one.
   * @param {string} edges
   */
  begin(edges) {
    const [context, { screen }] = [this.#context, this.#camera];
    const [width, height] = [screen.w, screen.h].map((side) => Math.round(side * devicePixelRatio));
    if (context.canvas.width !== width || context.canvas.height !== height) Object.assign(context.canvas, { width, height });
    context.clearRect(0, 0, width, height);
    context.fillStyle = css(this.theme.inks[DEAD]);
    const near = this.#camera.visible(Math.ceil(16 / Math.min(this.#camera.zoom, 1)));
    context.fill(this.#outline(near));
    const isWall = edges === "wall" || edges === "strip";
    if (!isWall && !JOINED.includes(edges)) return;
    const line = (isWall ? 4 : 1) * Math.round(devicePixelRatio);
    // Dashes along a side of millions of pixels would take seconds, so the frame ends just off the screen.
    const beyond = this.#camera.visible(Math.ceil(line / this.#camera.zoom) + 1);
    Object.assign(context, { lineWidth: line, strokeStyle: css(this.theme.wall) });
    context.setLineDash(isWall ? [] : [6 * line, 5 * line]);
    context.stroke(this.#outline(beyond, line / 2));
    context.setLineDash([]);
  }

  /**
   * @param {Tiled} replica
   * @param {Area | null} covered The part of it that is current.
   * @param {Iterable<{ column: number, row: number }>} [live] Its tiles, if the area may hold far more that are empty.
   */
  cells(replica, covered, live) {
    const visible = this.#camera.visible();
    const area = covered && overlap(visible, covered);
    const { isHexagonal, zoom } = this.#camera;
    if (area && isHexagonal && zoom >= HEXAGONS_FROM_ZOOM) this.#hexagons(replica, area);
    else if (area) this.#stretch(this.#imageOf(replica, area, live ?? placesIn(area)), area);
    if (zoom >= GRID_FROM_ZOOM && !isHexagonal) this.#grid(visible);
  }

  /**
   * Shades what is on screen and has not loaded, so that it is not taken for dead. Returns whether there is any.
   * @param {Area | null} loaded
   */
  unloaded(loaded) {
    const visible = this.#camera.visible();
    const [known, path] = [loaded && overlap(loaded, visible), this.#outline(visible)];
    if (known && contains(known, visible)) return false;
    if (known) path.addPath(this.#outline(known));
    this.#context.fillStyle = css(UNLOADED);
    this.#context.fill(path, "evenodd");
    return true;
  }

  /**
   * The sequencer's outline, and the column that is sounding.
   * @param {Area} area
   * @param {number} column
   */
  playhead(area, column) {
    const [context, visible, ink] = [this.#context, this.#camera.visible(2), css(this.theme.inks[OWNERLESS])];
    const [whole, head] = [overlap(area, visible), overlap({ ...area, x: area.x + column, w: 1 }, visible)];
    Object.assign(context, { globalAlpha: 0.22, fillStyle: ink, strokeStyle: ink, lineWidth: Math.round(devicePixelRatio) });
    if (whole) context.stroke(this.#outline(whole));
    if (head) context.fill(this.#outline(head));
    context.globalAlpha = 1;
  }

  /**
   * Returns the part of the board that it has shown.
   * @param {Overview} overview
   */
  density(overview) {
    const { x, y, scale, columns, rows } = overview;
    const { extent, zoom } = this.#camera;
    const blocks = { x, y, w: columns * scale, h: rows * scale };
    const area = overlap(blocks, extent);
    if (!area || scale * zoom > MAX_BLOCK_PIXELS) return null;
    this.#stretch(densityImage(overview, this.theme), area);
    if (scale * zoom < DOT_PIXELS) this.#dots(overview);
    return area;
  }

  /**
   * Cells that have not landed yet.
   * @param {(Area & { state?: number })[]} runs
   * @param {number} player
   * @param {boolean} erases
   */
  draft(runs, player, erases, opacity = 0.65) {
    const [context, { wall, inks, states }] = [this.#context, this.theme];
    context.globalAlpha = opacity;
    for (const run of runs) {
      context.fillStyle = css(erases ? wall : (states?.[run.state ?? 1] ?? inks[inkOf(player)]));
      const [x, y, w, h] = this.#pixels(run);
      if (this.#camera.isHexagonal && h > 1) context.fill(this.#outline(run));
      else context.fillRect(x, y, w || 1, h || 1);
    }
    context.globalAlpha = 1;
  }

  /** @param {MarkRun[]} runs */
  marks(runs) {
    const [context, visible] = [this.#context, this.#camera.visible()];
    context.globalAlpha = 0.42;
    for (const [x, y, w, kind] of runs) {
      const run = overlap({ x, y, w, h: 1 }, visible);
      if (!run) continue;
      context.fillStyle = css(MARKS[kind - 1] ?? MARKS[0]);
      context.fill(this.#outline(run));
    }
    context.globalAlpha = 1;
  }

  /**
   * One that would cover another shows only its dot.
   * @param {Label[]} labels
   */
  labels(labels) {
    const [context, { inks }, { screen }] = [this.#context, this.theme, this.#camera];
    /** @type {Area[]} */
    const taken = [];
    context.save();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "13px system-ui, sans-serif";
    for (const label of labels) {
      const { x, y } = this.#camera.toScreen({ x: label.x + 0.5, y: label.y + 0.5 });
      if (x < 0 || y < 0 || x > screen.w || y > screen.h) continue;
      Object.assign(context, { fillStyle: css(inks[OWNERLESS]), strokeStyle: css(inks[DEAD]), lineWidth: 1 });
      context.beginPath();
      context.arc(x, y, 3, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
      const w = Math.min(context.measureText(label.text).width + 10, screen.w);
      const place = { x: Math.min(x + 4, screen.w - w), y: Math.max(y - 24, 0), w, h: 20 };
      if (taken.some((other) => overlap(other, place))) continue;
      taken.push(place);
      Object.assign(context, { globalAlpha: 0.85, fillStyle: css(inks[DEAD]) });
      context.fillRect(place.x, place.y, place.w, place.h);
      Object.assign(context, { globalAlpha: 1, fillStyle: css(inks[OWNERLESS]) });
      context.fillText(label.text, place.x + 5, place.y + 14, w - 10);
    }
    context.restore();
  }

  /**
   * A locked area, in its player's colour, with a label where there is room.
   * @param {Area} area
   * @param {number} player
   * @param {string} label
   * @param {boolean} isMine
   */
  lock(area, player, label, isMine) {
    const near = overlap(area, this.#camera.visible(Math.ceil(8 / this.#camera.zoom)));
    if (!near) return;
    const [context, [x, y, , h], colour] = [this.#context, this.#pixels(near), css(this.theme.inks[inkOf(player)])];
    const [line, font] = [(isMine ? 3 : 1) * Math.round(devicePixelRatio), 12 * devicePixelRatio];
    context.save();
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: line, font: `${font}px system-ui, sans-serif` });
    context.stroke(this.#outline(near, line / 2));
    context.clip(this.#outline(near));
    context.globalAlpha = isMine ? 0 : 0.08;
    context.fill(this.#outline(near));
    if (label && h > 1.5 * font) {
      // The label has a backing, because its player's cells have the same colour.
      const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
      Object.assign(context, { globalAlpha: 0.8, fillStyle: css(this.theme.inks[DEAD]) });
      context.fillRect(left, top, context.measureText(label).width + font, 1.5 * font);
      Object.assign(context, { globalAlpha: 1, fillStyle: colour });
      context.fillText(label, left + font / 2, top + 1.1 * font);
    }
    context.restore();
  }

  /**
   * A ring around a place, with a name beside it.
   * @param {Point} place
   * @param {number} player
   * @param {string} name
   * @param {number} radius In CSS pixels.
   */
  marker(place, player, name, radius) {
    const [context, { x, y }, colour] = [this.#context, this.#camera.toScreen(place), css(this.theme.inks[inkOf(player)])];
    context.save();
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: 2, font: "600 12px system-ui, sans-serif" });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.stroke();
    if (name) {
      context.fillRect(x + 8, y + 8, context.measureText(name).width + 10, 18);
      context.fillStyle = css(this.theme.inks[DEAD]);
      context.fillText(name, x + 13, y + 21);
    }
    context.restore();
  }

  /** @param {Overview} overview */
  #dots({ x, y, scale, columns, density }) {
    const [shares, lit] = [atob(density), /** @type {number[]} */ ([])];
    for (let index = 0; index < shares.length; index++) {
      if (shares.charCodeAt(index) > 0 && lit.push(index) > FEW_BLOCKS) return;
    }
    const side = Math.round(DOT_PIXELS * devicePixelRatio);
    this.#context.fillStyle = css(this.theme.inks[OWNERLESS]);
    for (const index of lit) {
      const block = { x: x + (index % columns) * scale, y: y + Math.floor(index / columns) * scale, w: scale, h: scale };
      const [left, top, w, h] = this.#pixels(block);
      this.#context.fillRect(left + Math.round((w - side) / 2), top + Math.round((h - side) / 2), side, side);
    }
  }

  /**
   * Where several cells share a pixel, any live one lights it. An average would fade sparse patterns.
   * @param {Tiled} replica
   * @param {Area} area
   * @param {Iterable<{ column: number, row: number }>} places Of the tiles to draw.
   */
  #imageOf(replica, area, places) {
    const [, , w, h] = this.#pixels(area);
    const image = new ImageData(Math.min(area.w, w || 1), Math.min(area.h, h || 1));
    const [across, down, { width }] = [image.width / area.w, image.height / area.h, image];
    const [pixels, inks] = [new Uint32Array(image.data.buffer), (this.theme.states ?? this.theme.inks).map((ink) => pixel(ink))];
    for (const { column, row } of places) {
      const cells = this.#inksOf(replica, column, row);
      if (!cells) continue;
      // These count from the area's corner, so they are small.
      const [left, top] = [column * TILE - area.x, row * TILE - area.y];
      for (let y = Math.max(top, 0); y < Math.min(top + TILE, area.h); y++) {
        for (let x = Math.max(left, 0); x < Math.min(left + TILE, area.w); x++) {
          const ink = cells[(y - top) * TILE + x - left];
          if (ink !== DEAD) pixels[Math.floor(y * down) * width + Math.floor(x * across)] = inks[ink];
        }
      }
    }
    return image;
  }

  /**
   * An area's top left corner, its width and its height, in whole pixels of the canvas, and how far right of its top
   * edge its bottom edge starts.
   * @param {Area} area
   */
  #pixels({ x, y, w, h }) {
    const [from, to, below] = [{ x, y }, { x: x + w, y }, { x, y: y + h }].map((corner) => this.#camera.toScreen(corner));
    const [left, top, right, bottom, foot] = [from.x, from.y, to.x, below.y, below.x].map((edge) => Math.round(edge * devicePixelRatio));
    return [left, top, right - left, bottom - top, foot - left];
  }

  /**
   * The line so many pixels outside an area. On a honeycomb that is a parallelogram.
   * @param {Area} area
   */
  #outline(area, margin = 0) {
    const [[x, y, w, h, slant], path] = [this.#pixels(area), new Path2D()];
    path.moveTo(x - margin, y - margin);
    path.lineTo(x + w + margin, y - margin);
    path.lineTo(x + w + slant + margin, y + h + margin);
    path.lineTo(x + slant - margin, y + h + margin);
    path.closePath();
    return path;
  }

  /**
   * @param {Tiled} replica
   * @param {Area} area
   */
  #hexagons(replica, area) {
    const [context, { zoom, screen }, colours] = [this.#context, this.#camera, this.theme.states ?? this.theme.inks];
    const radius = (zoom * devicePixelRatio - 1) / Math.sqrt(3);
    const corners = [0, 1, 2, 3, 4, 5].map((corner) => [Math.sin, Math.cos].map((along) => radius * along((corner * Math.PI) / 3)));
    for (let y = area.y; y < area.y + area.h; y++) {
      for (let x = area.x; x < area.x + area.w; x++) {
        const middle = this.#camera.toScreen({ x, y });
        const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
        if (middle.x < -2 * zoom || middle.x > screen.w + zoom) continue;
        const ink = this.#inksOf(replica, column, row)?.[(y - row * TILE) * TILE + x - column * TILE] ?? DEAD;
        if (ink === DEAD && zoom < EMPTY_HEXAGONS_FROM_ZOOM) continue;
        // Far out on a plane a number holds no halves, so they are added on the screen.
        const half = this.#camera.project({ x: zoom / 2, y: zoom / 2 });
        Object.assign(context, { globalAlpha: ink === DEAD ? 0.06 : 1, fillStyle: css(colours[ink || OWNERLESS] ?? 0) });
        context.beginPath();
        for (const [dx, dy] of corners) context.lineTo((middle.x + half.x) * devicePixelRatio + dx, (middle.y + half.y) * devicePixelRatio + dy);
        context.fill();
      }
    }
    context.globalAlpha = 1;
  }

  /**
   * For each cell of a tile, its index among the theme's states if it has those, and else among its inks.
   * @param {Tiled} replica
   * @param {number} column
   * @param {number} row
   */
  #inksOf(replica, column, row) {
    const tile = replica.tile(column, row);
    return this.theme.states ? tile?.states : tile?.inks;
  }

  /**
   * @param {ImageData} image
   * @param {Area} area
   */
  #stretch(image, area) {
    const { canvas } = this.#scratch;
    if (canvas.width !== image.width || canvas.height !== image.height) {
      Object.assign(canvas, { width: image.width, height: image.height });
    }
    this.#scratch.putImageData(image, 0, 0);
    const [x, y, w, h, slant] = this.#pixels(area);
    Object.assign(this.#context, { imageSmoothingEnabled: w < image.width, imageSmoothingQuality: "high" });
    this.#context.setTransform(1, 0, slant / (h || 1), 1, x, y);
    this.#context.drawImage(canvas, 0, 0, w, h);
    this.#context.resetTransform();
  }

  /** @param {Area} area */
  #grid(area) {
    const [context, [x, y, w, h]] = [this.#context, this.#pixels(area)];
    // Dark lines part the live cells, and faint ones show on the dead.
    for (const [globalAlpha, ink] of [[1, DEAD], [0.09, OWNERLESS]]) {
      Object.assign(context, { globalAlpha, fillStyle: css(this.theme.inks[ink]) });
      for (let column = 1; column < area.w; column++) context.fillRect(x + Math.round((column * w) / area.w), y, 1, h);
      for (let row = 1; row < area.h; row++) context.fillRect(x, y + Math.round((row * h) / area.h), w, 1);
    }
    context.globalAlpha = 1;
  }
}
