// Plain RLE, as the server writes it. Any other pattern text is the server's to read.

/**
 * @param {Cell[]} cells At least one.
 * @returns {{ area: Area, pattern: string }} The pattern starts at the area's corner.
 */
export function toRle(cells) {
  const sorted = [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const area = boundsOf(sorted);
  const run = (/** @type {number} */ length, /** @type {string} */ tag) => (length > 1 ? length + tag : tag.repeat(length));
  let [pattern, atX, atY, live, tag] = ["", area.x, area.y, 0, ""];
  for (const [x, y, state = 1] of sorted) {
    const gap = run(y - atY, "$") + run(x - (y > atY ? area.x : atX), "b");
    if (gap || tagOf(state) !== tag) [pattern, live] = [pattern + run(live, tag) + gap, 0];
    [atX, atY, live, tag] = [x + 1, y, live + 1, tagOf(state)];
  }
  return { area, pattern: `${pattern}${run(live, tag)}!` };
}

/**
 * States 1 to 24 are `A` to `X`, and each of `p` to `y` before one adds 24 more. `o` is state 1 too.
 * @param {number} state
 */
function tagOf(state) {
  const [high, low] = [Math.floor((state - 1) / 24), (state - 1) % 24];
  return state === 1 ? "o" : `${high > 0 ? String.fromCharCode(111 + high) : ""}${String.fromCharCode(65 + low)}`;
}

/** @param {string} tag */
function stateOf(tag) {
  const high = tag.length > 1 ? tag.charCodeAt(0) - 111 : 0;
  return /[A-X]/.test(tag) ? 24 * high + tag.charCodeAt(tag.length - 1) - 64 : Number(tag === "o");
}

/**
 * @param {Cell[]} cells At least one.
 * @returns {Area}
 */
export function boundsOf(cells) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of cells) [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  return { x: left, y: top, w: right - left + 1, h: bottom - top + 1 };
}

/**
 * The rows of live cells, from (0,0).
 * @param {string} pattern
 * @returns {(Area & { state: number })[]}
 */
export function runsOf(pattern) {
  const runs = [];
  let [x, y] = [0, 0];
  for (const [, digits, tag] of pattern.replace(/^(#|x\s*=).*|\s/gm, "").matchAll(/(\d*)([p-y][A-X]|\D)/g)) {
    const length = Number(digits || 1);
    if (stateOf(tag) > 0) runs.push({ x, y, w: length, h: 1, state: stateOf(tag) });
    [x, y] = tag === "$" ? [0, y + length] : [x + length, y];
  }
  return runs;
}

/**
 * @param {string} pattern
 * @returns {Cell[]}
 */
export function cellsOf(pattern) {
  return runsOf(pattern).flatMap(({ x, y, w, state }) => Array.from({ length: w }, (_, along) => /** @type {Cell} */ ([x + along, y, state])));
}
