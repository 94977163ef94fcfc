// Mouse, pen and touch on the canvas.

import { Stroke } from "./stroke.js";

const MIDDLE_BUTTON = 1;
/** The right button, and a pen's other end. */
const ERASING_BUTTONS = [2, 5];
/** A mouse's Back and Forward are the browser's. */
const BROWSERS_BUTTONS = [3, 4];
/** A finger that has gone this far is drawing, unless another then moves too. */
const COMMITTED_PIXELS = 24;
/** A pointer that is lifted within this of where it went down has tapped. A palm that moves less is resting. */
const TAP_PIXELS = 6;

/** @typedef {"paint" | "erase" | "pan" | "stamp"} Tool */

/**
 * @typedef {object} Listener
 * @property {() => Tool} tool
 * @property {(stroke: Stroke) => void} [onStroke]
 * @property {(cell: Point) => void} [onStamp]
 * @property {() => void} [onPutAway] The right button, with a stamp in hand.
 * @property {(isDrag: boolean) => void} [onIdle] A press that would have used a tool, had there been one.
 * @property {() => void} onChange
 */

/** @type {(one: Point, other: Point) => number} */
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

export class Pointers {
  /** @type {Map<number, { from: Point, at: Point, isFinger: boolean, isOnBoard: boolean }>} A finger counts wherever it is down. */
  #down = new Map();
  /** @type {number | null} The one that uses the tool. */
  #user = null;
  /** @type {{ place: Point, cell: Point } | null} Where the stroke's pointer last was. */
  #last = null;
  /** @type {Point | null} In the window. */
  #latest = null;
  #isCommitted = false;
  #isStamping = false;
  #canvas;
  #camera;
  #listener;
  /** @type {Stroke | null} */
  stroke = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("../view/camera.js").Camera} camera
   * @param {Listener} listener
   */
  constructor(canvas, camera, listener) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#listener = listener;
    /** @type {(type: `pointer${"down" | "move" | "up" | "cancel" | "out"}`, handle: (event: PointerEvent) => void) => void} */
    const listen = (type, handle) => addEventListener(type, (event) => {
      const wasOnBoard = this.#down.size > 0;
      handle(event);
      if (wasOnBoard || event.target === canvas) listener.onChange();
    }, { capture: true });
    listen("pointerdown", (event) => this.#press(event));
    listen("pointermove", (event) => this.#move(event));
    listen("pointerup", (event) => this.#release(event));
    listen("pointercancel", (event) => this.#release(event));
    listen("pointerout", ({ relatedTarget }) => !relatedTarget && (this.#latest = null));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Otherwise a quick stroke starts a fling, and the next tap only stops that.
    canvas.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), { passive: false });
  }

  /** Where the pointer is on the board. It is there as soon as a dialog that was under it has closed. */
  get hover() {
    const at = this.#latest;
    const isOnBoard = at && (this.#user !== null || document.elementFromPoint(at.x, at.y) === this.#canvas);
    return isOnBoard ? this.#place({ clientX: at.x, clientY: at.y }) : null;
  }

  /** Drops the stroke under way. Returns whether there was one. */
  cancel() {
    const wasDrawing = this.stroke !== null;
    if (wasDrawing) this.#down.clear();
    this.#stopUsing();
    return wasDrawing;
  }

  #stopUsing() {
    [this.#user, this.stroke, this.#last, this.#isStamping, this.#isCommitted] = [null, null, null, false, false];
  }

  /** @param {{ clientX: number, clientY: number }} event */
  #place({ clientX, clientY }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const [at, isFinger, isOnBoard] = [this.#place(event), event.pointerType === "touch", event.target === this.#canvas];
    // A system's own menu may keep the end of a press to itself. The first of its kind shows that no other is down.
    for (const [id, earlier] of this.#down) if (event.isPrimary && earlier.isFinger === isFinger && id !== this.#user) this.#down.delete(id);
    const user = this.#down.get(this.#user ?? NaN);
    const isHandOnPaper = isFinger && user && !user.isFinger;
    if (BROWSERS_BUTTONS.includes(event.button) || !(isOnBoard || isFinger) || isHandOnPaper) return;
    if (!isFinger) this.#down.clear();
    this.#down.set(event.pointerId, { from: at, at, isFinger, isOnBoard });
    if (isFinger && this.#isCommitted) return;
    // A second finger means that the first was the start of a pinch.
    this.#stopUsing();
    if (this.#down.size > 1 || !isOnBoard || event.button === MIDDLE_BUTTON) return;
    const [tool, erases] = [this.#listener.tool(), ERASING_BUTTONS.includes(event.button)];
    if (tool === "stamp" && erases) {
      this.#down.clear();
      return this.#listener.onPutAway?.();
    }
    this.#user = event.pointerId;
    this.#isStamping = tool === "stamp";
    this.stroke = tool === "pan" || this.#isStamping ? null : new Stroke(tool === "erase" || erases);
    this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [pointer, now, isUser] = [this.#down.get(event.pointerId), this.#place(event), event.pointerId === this.#user];
    if (isUser || event.pointerType !== "touch") this.#latest = { x: event.clientX, y: event.clientY };
    if (!pointer) return;
    const [before, other] = [pointer.at, [...this.#down.values()].find((other) => other !== pointer)];
    pointer.at = now;
    if (this.stroke && !isUser && distance(pointer.from, now) > TAP_PIXELS) this.#stopUsing();
    if (this.stroke) {
      // The view may have been zoomed far out since the stroke began.
      if (!isUser || this.#listener.tool() === "pan") return;
      // Coalesced events are missing on pages served without TLS.
      for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) this.#extend(this.stroke, this.#place(step));
      this.#isCommitted ||= distance(pointer.from, now) > COMMITTED_PIXELS;
    } else if (other && (pointer.isOnBoard || other.isOnBoard)) {
      const spread = (/** @type {Point} */ point) => Math.max(distance(point, other.at), 1);
      this.#camera.pan((now.x - before.x) / 2, (now.y - before.y) / 2);
      this.#camera.magnify(spread(now) / spread(before), { x: (now.x + other.at.x) / 2, y: (now.y + other.at.y) / 2 });
    } else if (pointer.isOnBoard && !this.#isStamping) {
      this.#camera.pan(now.x - before.x, now.y - before.y);
    }
  }

  /**
   * @param {Stroke} stroke
   * @param {Point} place
   */
  #extend(stroke, place) {
    const [last, cell] = [this.#last, this.#camera.cellAt(place)];
    // If the board has moved under the pointer, nobody drew the way from there to here.
    const underLast = last && this.#camera.cellAt(last.place);
    if (underLast?.x !== last?.cell.x || underLast?.y !== last?.cell.y) stroke.lift();
    stroke.extend(cell, this.#camera);
    this.#last = { place, cell };
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const pointer = this.#down.get(event.pointerId);
    this.#down.delete(event.pointerId);
    if (!pointer || event.pointerId !== this.#user) return;
    const [place, isLifted, stroke, isStamping] = [this.#place(event), event.type === "pointerup", this.stroke, this.#isStamping];
    // The system cancels every finger when a palm touches.
    const isKept = isLifted || this.#isCommitted;
    this.#stopUsing();
    if (pointer.isFinger) this.#latest = null;
    if (stroke && isKept) this.#listener.onStroke?.(stroke);
    else if (isStamping && isLifted) this.#listener.onStamp?.(this.#camera.cellAt(place));
    else if (!stroke && isLifted) this.#listener.onIdle?.(distance(pointer.from, place) > TAP_PIXELS);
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
