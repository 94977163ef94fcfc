// The buttons, and the keys that stand for them.

import { redraw } from "../view/redraw.js";
import { find, onClick } from "./page.js";

const PAN_PIXELS = 80;

/** Each key's action, which is mostly the id of a button too. */
const KEYS = new Map(Object.entries({
  " ": "run", enter: "step", p: "paint", e: "erase", m: "pan", f: "fit", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
  l: "open-patterns", ">": "clockwise", "<": "anticlockwise", x: "left-right", y: "top-bottom",
  "ctrl+z": "undo", "ctrl+shift+z": "redo", "ctrl+y": "redo",
}));
/** These come first while their buttons show. */
const MATCH_KEYS = new Map(Object.entries({ " ": "ready", enter: "try-entry" }));
export const ARROWS = new Map(Object.entries({ arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] }));
/** Holding their keys would do them faster than anyone can follow. */
const ONCE_A_PRESS = ["run", "undo", "redo"];

/**
 * In a script other than Latin, a letter's key counts as the one that a US keyboard has there.
 * @param {KeyboardEvent} event
 */
function nameOf(event) {
  const place = /^[^\0-\u024f]$/.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  const key = (place || event.key).toLowerCase();
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return isCommand ? `ctrl+${event.shiftKey ? "shift+" : ""}${key}` : key;
}

/**
 * Whether a key is for the control that has the focus, and not for the board.
 * @param {EventTarget | null} target
 * @param {string} key
 * @param {boolean} cameByPointer A list or a slider that was only clicked keeps the focus, and should not keep the keys.
 */
function isTaken(target, key, cameByPointer) {
  const presses = [" ", "enter"].includes(key);
  if (document.querySelector("dialog[open]")) return true;
  if (target instanceof HTMLSelectElement) return !cameByPointer && (presses || ARROWS.has(key));
  if (target instanceof HTMLInputElement) return target.type === "range" ? ARROWS.has(key) : target.type !== "checkbox" || (presses && !cameByPointer);
  return presses && target instanceof Element && target.closest("button, a") !== null;
}

/**
 * @param {object} board
 * @param {import("../view/camera.js").Camera} board.camera
 * @param {() => void} board.explain Says why a button cannot be used.
 * @param {() => boolean} board.drop Puts down what is in hand, if anything is.
 * @param {() => unknown} board.cancel
 */
export function bindKeys({ camera, explain, drop, cancel }) {
  const press = (/** @type {HTMLButtonElement} */ button) => (button.disabled ? explain() : button.click());
  // A disabled button has no clicks of its own, and lets them through to its group.
  find("nav", HTMLElement).addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches(".group:has(:disabled)")) explain();
  });
  onClick("#more", () => showExtras(find("#extras", HTMLElement).hidden !== false));
  // A clicked button would keep the focus, and with it Space and Enter.
  document.addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  }, { capture: true });
  document.addEventListener("close", ({ target }) => {
    if (target instanceof Element) target.querySelector(".problem")?.replaceChildren();
  }, { capture: true });
  let cameByPointer = false;
  document.addEventListener("pointerdown", () => (cameByPointer = true));
  document.addEventListener("keydown", (event) => {
    const key = nameOf(event);
    cameByPointer &&= key !== "tab";
    if (event.altKey || isTaken(event.target, key, cameByPointer)) return;
    const inMatch = MATCH_KEYS.get(key);
    const [id, arrow] = [inMatch && !find(`#${inMatch}`, HTMLElement).closest("[hidden]") ? inMatch : KEYS.get(key), ARROWS.get(key)];
    // A list would jump to the choice that starts with the letter.
    if (id || arrow || (event.target instanceof HTMLSelectElement && key.length === 1)) event.preventDefault();
    if (id && !(key === "enter" && drop()) && !(event.repeat && ONCE_A_PRESS.includes(id))) press(find(`#${id}`, HTMLButtonElement));
    if (key === "escape") cancel();
    if (arrow) camera.pan(-arrow[0] * PAN_PIXELS, -arrow[1] * PAN_PIXELS);
    redraw();
  });
}

/** @param {boolean} areShown */
export function showExtras(areShown) {
  find("#extras", HTMLElement).hidden = !areShown;
  find("#more", HTMLElement).ariaExpanded = String(areShown);
}

/**
 * @param {import("../tools/pointers.js").Tool} tool
 * @param {(role: string) => boolean} may
 * @param {boolean} isFollowing
 */
export function showControls(tool, may, isFollowing) {
  find("#fit", HTMLElement).ariaPressed = String(isFollowing);
  for (const id of ["paint", "erase", "pan"]) find(`#${id}`, HTMLElement).ariaPressed = String(id === tool);
  for (const role of ["painter", "editor"]) {
    for (const button of document.querySelectorAll(`.for-${role}`)) button.toggleAttribute("disabled", !may(role));
  }
  find("#board", HTMLElement).classList.toggle("pans", tool === "pan");
}

/** @param {string} selector */
export function openDialog(selector) {
  showExtras(false);
  const dialog = find(selector, HTMLDialogElement);
  if (!dialog.open) dialog.showModal();
}

/** @param {string} selector */
export function closeDialog(selector) {
  find(selector, HTMLDialogElement).close();
}
