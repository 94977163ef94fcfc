// Asking for a frame. Any part may, as often as it likes.

/** @type {(() => void)[]} */
const drawers = [];
let isDue = false;

/** @param {() => void} draw */
export function onFrame(draw) {
  drawers.push(draw);
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    drawers.forEach((draw) => draw());
  });
}
