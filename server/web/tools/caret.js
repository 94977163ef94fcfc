// Drawing with the keyboard alone: while Tab has brought the focus to the board, the arrows move a marked cell.

import { ARROWS } from "../ui/controls.js";
import { find } from "../ui/page.js";
import { contains } from "../view/area.js";
import { redraw } from "../view/redraw.js";
import { Stroke } from "./stroke.js";

export class Caret {
  /** @type {Point | null} */
  cell = null;
  /** @type {Stroke | null} It grows while Shift is held, and lands whole. */
  stroke = null;
  #camera;
  #listener;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("../view/camera.js").Camera} camera
   * @param {Required<Pick<import("./pointers.js").Listener, "tool" | "onStroke" | "onStamp" | "onIdle">>} listener
   */
  constructor(canvas, camera, listener) {
    this.#camera = camera;
    this.#listener = listener;
    // A click focuses the board too, but no Tab is released on it then.
    canvas.addEventListener("keyup", ({ key }) => key === "Tab" && this.show());
    canvas.addEventListener("keydown", (event) => this.#press(event));
    canvas.addEventListener("keyup", ({ key }) => key === "Shift" && this.#land());
    // Only one of the caret and the pointer may say where a stamp goes.
    for (const type of ["blur", "pointerdown", "pointermove"]) canvas.addEventListener(type, () => this.cell && this.#leave());
  }

  /** In the middle of what is on the screen. */
  show() {
    const { x, y, w, h } = this.#camera.visible();
    this.#put({ x: x + Math.floor(w / 2), y: y + Math.floor(h / 2) });
  }

  #land() {
    const { stroke } = this;
    this.stroke = null;
    if (stroke) this.#listener.onStroke(stroke);
  }

  #leave() {
    this.#land();
    this.#put(null);
  }

  /** @param {Point | null} cell */
  #put(cell) {
    this.cell = cell;
    find("#caret-keys", HTMLElement).hidden = !cell;
    redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [from, arrow] = [this.cell, ARROWS.get(event.key.toLowerCase())];
    if (!from || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") {
      this.stroke = null;
      return this.#leave();
    }
    if (!arrow && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    const to = arrow ? { x: from.x + arrow[0], y: from.y + arrow[1] } : from;
    if (!contains(this.#camera.extent, { ...to, w: 1, h: 1 })) return;
    if (!contains(this.#camera.visible(), { ...to, w: 1, h: 1 })) this.#camera.goTo(to);
    if (!arrow || event.shiftKey) this.#use(from, to);
    if (!arrow || !event.shiftKey) this.#land();
    this.#put(to);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  #use(from, to) {
    const tool = this.#listener.tool();
    if (tool === "pan") return this.#listener.onIdle(false);
    if (tool === "stamp") return from === to && this.#listener.onStamp(to);
    this.stroke ??= new Stroke(tool === "erase");
    for (const cell of [from, to]) this.stroke.extend(cell, this.#camera);
  }
}
