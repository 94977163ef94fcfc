// Plain RLE, as the server writes it. Any other pattern text is the server's to read.

/**
 * @param {Cell[]} cells At least one.
 * @returns {{ area: Area, pattern: string }} The pattern starts at the area's corner.
 */
export function toRle(cells) {
  const sorted = [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const area = boundsOf(sorted);
  const run = (/** @type {number} */ length, /** @type {string} */ tag) => (length > 1 ? length + tag : tag.repeat(length));
  let [pattern, atX, atY, live] = ["", area.x, area.y, 0];
  for (const [x, y] of sorted) {
    const gap = run(y - atY, "$") + run(x - (y > atY ? area.x : atX), "b");
    if (gap) [pattern, live] = [pattern + run(live, "o") + gap, 0];
    [atX, atY, live] = [x + 1, y, live + 1];
  }
  return { area, pattern: `${pattern}${run(live, "o")}!` };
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
 * @returns {Area[]}
 */
export function runsOf(pattern) {
  const runs = [];
  let [x, y] = [0, 0];
  for (const [, digits, tag] of pattern.replace(/^[#x].*|\s/gm, "").matchAll(/(\d*)(\D)/g)) {
    const length = Number(digits || 1);
    if (tag === "o") runs.push({ x, y, w: length, h: 1 });
    [x, y] = tag === "$" ? [0, y + length] : [x + length, y];
  }
  return runs;
}
