// The buttons, and the keys that stand for them.

import { find } from "./page.js";

const PAN_PIXELS = 80;

const BUTTONS = new Map(Object.entries({
  " ": "run", enter: "step", p: "paint", e: "erase", m: "pan", f: "fit", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out",
}));
const ARROWS = new Map(Object.entries({ arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1] }));

/**
 * @param {Record<string, () => unknown>} actions By the id of their button.
 * @param {{ pan: (dx: number, dy: number) => void, cancel: () => void, explain: () => void }} listener
 *   `explain` says why a button cannot be used.
 */
export function bindControls(actions, { pan, cancel, explain }) {
  const press = (/** @type {HTMLButtonElement} */ button) => (button.disabled ? explain() : button.click());
  // A disabled button has no clicks of its own, and lets them through to its group.
  find("nav", HTMLElement).addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches(".group:has(:disabled)")) explain();
  });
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
    if (id && !(event.repeat && id === "run")) press(find(`#${id}`, HTMLButtonElement));
    if (key === "escape") cancel();
    if (arrow) pan(arrow[0] * PAN_PIXELS, arrow[1] * PAN_PIXELS);
  });
}

/**
 * @param {import("./pointer.js").Tool} tool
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
