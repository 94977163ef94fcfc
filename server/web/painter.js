// Drawing on the canvas.

import { overlap } from "./area.js";
import { DEAD, MIDNIGHT, OWNERLESS, css, densityImage, inkOf, pixel } from "./colours.js";
import { contextOf } from "./page.js";
import { TILE } from "./replica.js";

const GRID_FROM_ZOOM = 7;
/** An overview left from much further out would fill the screen with one block, however few cells it stands for. */
const MAX_BLOCK_PIXELS = 64;
/** So few blocks are easily missed, and are drawn as dots. */
const FEW_BLOCKS = 100;
const DOT_PIXELS = 3;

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
   * Starts a frame with an empty board. A wall is a solid line, a wrapping edge a dashed one, and any other has none.
   * @param {string} edges
   */
  begin(edges) {
    const [context, { screen, home, isPlane }] = [this.#context, this.#camera];
    const [width, height] = [screen.w, screen.h].map((side) => Math.round(side * devicePixelRatio));
    if (context.canvas.width !== width || context.canvas.height !== height) Object.assign(context.canvas, { width, height });
    context.clearRect(0, 0, width, height);
    context.fillStyle = css(this.theme.inks[DEAD]);
    const [x, y, w, h] = isPlane ? [0, 0, width, height] : this.#pixels(this.#camera.visible(16));
    context.fillRect(x, y, w, h);

    const wraps = edges === "wrap";
    if (!wraps && edges !== "wall") return;
    const line = (wraps ? 1 : 4) * Math.round(devicePixelRatio);
    const [left, top, across, down] = this.#pixels(home);
    // Dashes along a side of millions of pixels would take seconds, so the frame ends just off the screen.
    const [fromX, fromY] = [left, top].map((edge) => Math.max(edge - line / 2, -line));
    const [toX, toY] = [Math.min(left + across + line / 2, width + line), Math.min(top + down + line / 2, height + line)];
    Object.assign(context, { lineWidth: line, strokeStyle: css(this.theme.wall) });
    context.setLineDash(wraps ? [6 * line, 5 * line] : []);
    context.strokeRect(fromX, fromY, toX - fromX, toY - fromY);
    context.setLineDash([]);
  }

  /**
   * @param {import("./replica.js").Replica} replica
   * @param {Area | null} covered The part of it that is current.
   */
  cells(replica, covered) {
    const visible = this.#camera.visible();
    const area = covered && overlap(visible, covered);
    if (area) this.#stretch(this.#imageOf(replica, area), area);
    if (this.#camera.zoom >= GRID_FROM_ZOOM) this.#grid(visible);
  }

  /** @param {Overview} overview */
  density(overview) {
    const { x, y, scale, columns, rows } = overview;
    const { home, isPlane, zoom } = this.#camera;
    const blocks = { x, y, w: columns * scale, h: rows * scale };
    const area = isPlane ? blocks : overlap(blocks, home);
    if (!area || scale * zoom > MAX_BLOCK_PIXELS) return;
    this.#stretch(densityImage(overview, this.theme), area);
    if (scale * zoom < DOT_PIXELS) this.#dots(overview);
  }

  /**
   * Cells that have not landed yet.
   * @param {Area[]} runs
   * @param {number} player
   * @param {boolean} erases
   */
  draft(runs, player, erases) {
    Object.assign(this.#context, { globalAlpha: 0.65, fillStyle: css(erases ? this.theme.wall : this.theme.inks[inkOf(player)]) });
    for (const [x, y, w, h] of runs.map((run) => this.#pixels(run))) this.#context.fillRect(x, y, w || 1, h || 1);
    this.#context.globalAlpha = 1;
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
    const [context, [x, y, w, h], colour] = [this.#context, this.#pixels(near), css(this.theme.inks[inkOf(player)])];
    const [line, font] = [(isMine ? 3 : 1) * Math.round(devicePixelRatio), 12 * devicePixelRatio];
    context.save();
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: line, font: `${font}px system-ui, sans-serif` });
    context.strokeRect(x - line / 2, y - line / 2, w + line, h + line);
    context.beginPath();
    context.rect(x, y, w, h);
    context.clip();
    context.globalAlpha = isMine ? 0 : 0.08;
    context.fill();
    if (h > 1.5 * font) {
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
   * @param {import("./replica.js").Replica} replica
   * @param {Area} area
   */
  #imageOf(replica, area) {
    const [, , w, h] = this.#pixels(area);
    const image = new ImageData(Math.min(area.w, w || 1), Math.min(area.h, h || 1));
    const [across, down, { width }] = [image.width / area.w, image.height / area.h, image];
    const [pixels, inks] = [new Uint32Array(image.data.buffer), this.theme.inks.map((ink) => pixel(ink))];
    for (let row = Math.floor(area.y / TILE); row * TILE < area.y + area.h; row++) {
      for (let column = Math.floor(area.x / TILE); column * TILE < area.x + area.w; column++) {
        const cells = replica.tile(column, row);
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
    }
    return image;
  }

  /**
   * An area's left, top, width and height, in whole pixels of the canvas.
   * @param {Area} area
   */
  #pixels({ x, y, w, h }) {
    const [from, to] = [this.#camera.toScreen({ x, y }), this.#camera.toScreen({ x: x + w, y: y + h })];
    const [left, top, right, bottom] = [from.x, from.y, to.x, to.y].map((edge) => Math.round(edge * devicePixelRatio));
    return [left, top, right - left, bottom - top];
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
    const [x, y, w, h] = this.#pixels(area);
    Object.assign(this.#context, { imageSmoothingEnabled: w < image.width, imageSmoothingQuality: "high" });
    this.#context.drawImage(canvas, x, y, w, h);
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
