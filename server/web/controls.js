// The buttons, and the keys that stand for them.

import { find } from "./page.js";

const PAN_PIXELS = 80;

const BUTTONS = new Map(Object.entries({
  " ": "run", enter: "step", p: "paint", e: "erase", m: "pan", f: "fit", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
}));
const ARROWS = new Map(Object.entries({ arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1] }));

/**
 * @param {Record<string, () => unknown>} actions By the id of their button.
 * @param {(dx: number, dy: number) => void} pan
 */
export function bindControls(actions, pan) {
  for (const [id, action] of Object.entries(actions)) {
    find(`#${id}`, HTMLButtonElement).addEventListener("click", action);
  }
  // A clicked button would keep the focus, and with it Space and Enter.
  document.addEventListener("click", (event) => {
    if (event.detail > 0 && event.target instanceof HTMLButtonElement) event.target.blur();
  }, { capture: true });
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const ownsKeys = [" ", "enter"].includes(key) ? "input, dialog, button, a" : "input, dialog";
    if (event.altKey || (event.target instanceof Element && event.target.closest(ownsKeys))) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const id = isCommand ? key === "z" && !event.shiftKey && "undo" : BUTTONS.get(key);
    const arrow = !isCommand && ARROWS.get(key);
    if (id || arrow) event.preventDefault();
    if (id && !(event.repeat && id === "run")) find(`#${id}`, HTMLButtonElement).click();
    if (arrow) pan(arrow[0] * PAN_PIXELS, arrow[1] * PAN_PIXELS);
  });
}

/**
 * @param {import("./pointer.js").Tool} tool
 * @param {boolean} mayEdit
 * @param {boolean} isFollowing
 */
export function showControls(tool, mayEdit, isFollowing) {
  find("#fit", HTMLElement).ariaPressed = String(isFollowing);
  for (const id of ["paint", "erase", "pan"]) find(`#${id}`, HTMLElement).ariaPressed = String(id === tool);
  for (const button of document.querySelectorAll(".edits")) button.toggleAttribute("disabled", !mayEdit);
  find("#board", HTMLElement).classList.toggle("pans", tool === "pan");
}
