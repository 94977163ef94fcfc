// Mouse, pen and touch on the canvas.

import { Stroke } from "./stroke.js";

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
/** A pointer that is lifted within this of where it went down has tapped. */
const TAP_PIXELS = 6;

/** @typedef {"paint" | "erase" | "pan"} Tool */

export class Pointers {
  /** @type {Map<number, Point>} Those that are down. */
  #down = new Map();
  /** @type {Point | null} */
  #pressedAt = null;
  #canvas;
  #camera;
  #listener;
  /** @type {Stroke | null} */
  stroke = null;
  /** @type {Point | null} Where the pointer is on the screen. */
  hover = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./camera.js").Camera} camera
   * @param {{ tool: () => Tool, onStroke: (stroke: Stroke) => void, onTap: () => void, onChange: () => void }} listener
   *   A tap is a press that neither draws nor moves the view.
   */
  constructor(canvas, camera, listener) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#listener = listener;
    /** @param {(event: PointerEvent) => void} handle */
    const thenChange = (handle) => (/** @type {PointerEvent} */ event) => {
      handle(event);
      listener.onChange();
    };
    canvas.addEventListener("pointerdown", thenChange((event) => this.#press(event)));
    canvas.addEventListener("pointermove", thenChange((event) => this.#move(event)));
    canvas.addEventListener("pointerup", thenChange((event) => this.#release(event)));
    canvas.addEventListener("pointercancel", thenChange((event) => this.#release(event)));
    canvas.addEventListener("pointerleave", thenChange(() => (this.hover = null)));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** @param {MouseEvent} event */
  #place(event) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, this.#place(event));
    this.#pressedAt = this.#down.size === 1 && event.button !== MIDDLE_BUTTON ? this.#place(event) : null;
    const tool = this.#listener.tool();
    // A second finger means that the first was the start of a pinch.
    const draws = this.#down.size === 1 && tool !== "pan" && event.button !== MIDDLE_BUTTON;
    this.stroke = draws ? new Stroke(tool === "erase" || event.button === RIGHT_BUTTON, this.#camera.extent) : null;
    this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [before, now] = [this.#down.get(event.pointerId), this.#place(event)];
    this.hover = now;
    if (!before) return;
    this.#down.set(event.pointerId, now);
    const other = [...this.#down].find(([id]) => id !== event.pointerId)?.[1];
    if (this.stroke) {
      // The view may have been zoomed far out since the stroke began.
      if (this.#listener.tool() === "pan") return;
      // Coalesced events are missing on pages served without TLS.
      for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) {
        this.stroke.extend(this.#camera.cellAt(this.#place(step)));
      }
    } else if (other) {
      const distance = (/** @type {Point} */ point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1);
      this.#camera.pan((now.x - before.x) / 2, (now.y - before.y) / 2);
      this.#camera.magnify(distance(now) / distance(before), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
    } else {
      this.#camera.pan(now.x - before.x, now.y - before.y);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    this.#down.delete(event.pointerId);
    if (this.stroke?.cells.length && event.type === "pointerup") this.#listener.onStroke(this.stroke);
    const [from, to] = [this.#pressedAt, this.#place(event)];
    if (!this.stroke && from && Math.hypot(to.x - from.x, to.y - from.y) < TAP_PIXELS) this.#listener.onTap();
    this.stroke = null;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    // A pinch on a trackpad comes as small turns of the wheel with Ctrl.
    const notches = Math.max(-3, Math.min(pixels / (event.ctrlKey ? 25 : 120), 3));
    this.#camera.magnify(1.3 ** -notches, this.#place(event));
    this.#listener.onChange();
  }
}
