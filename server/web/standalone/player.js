// Plays the pattern that is in the page, with no server.

import { Physics } from "../net/physics.js";
import { TILE, TILE_CELLS, Tile, keyOf } from "../net/tile.js";
import { Pointers } from "../tools/pointers.js";
import { runsOf } from "../tools/rle.js";
import { count, describe, find, onClick, write } from "../ui/page.js";
import { widen } from "../view/area.js";
import { Camera } from "../view/camera.js";
import { themeOf } from "../view/colours.js";
import { Painter } from "../view/painter.js";
import { onFrame, redraw } from "../view/redraw.js";

/** Past this a browser has no memory or time to spare. */
const MAX_LIVE_TILES = 16_384;
const SPEEDS = [1, 2, 5, 10, 30, 60, 300, 1000];
/** The most of each frame that stepping takes. */
const STEPPING_MS = 25;
/** A small pattern is fitted as if it were this many cells a side. */
const LEAST_SIDE = 24;

/** @type {Standalone} */
const given = JSON.parse(find("#pattern", HTMLScriptElement).text);
const [canvas, speed] = [find("#board", HTMLCanvasElement), find("#speed", HTMLSelectElement)];
const [physics, camera] = [new Physics(given.physics), new Camera()];
const painter = new Painter(canvas, camera);
const firstTiles = tilesOf(given);
let [tiles, generation] = [firstTiles, given.generation];
/** @type {number | null} When the next generation is due, while it plays. */
let due = null;
/** What was last fitted. */
let framed = given.shown;

/** @param {Standalone} standalone */
function tilesOf({ pattern, corner }) {
  /** @type {Map<string, { column: number, row: number, states: Uint8Array }>} */
  const filled = new Map();
  for (const run of runsOf(pattern)) {
    for (let x = corner.x + run.x, y = corner.y + run.y; x < corner.x + run.x + run.w; x++) {
      const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
      const tile = filled.get(keyOf(column, row)) ?? { column, row, states: new Uint8Array(TILE_CELLS) };
      filled.set(keyOf(column, row), tile);
      tile.states[(y - row * TILE) * TILE + x - column * TILE] = run.state;
    }
  }
  return new Map([...filled].map(([key, { column, row, states }]) => [key, new Tile(column, row, states)]));
}

/** Around the first pattern, and every cell that lives now. */
function wholePattern() {
  const { x, y, w, h } = given.shown;
  let [left, top, right, bottom] = [x, y, x + w, y + h];
  for (const { column, row, states } of tiles.values()) {
    states.forEach((state, index) => {
      if (state === 0) return;
      const [across, down] = [column * TILE + (index % TILE), row * TILE + Math.floor(index / TILE)];
      [left, top, right, bottom] = [Math.min(left, across), Math.min(top, down), Math.max(right, across + 1), Math.max(bottom, down + 1)];
    });
  }
  return { x: left, y: top, w: right - left, h: bottom - top };
}

/** @param {Area} area */
function fit(area) {
  const side = Math.max(area.w, area.h);
  camera.show(area, camera.zoomFor(widen(area, Math.ceil(Math.max(side / 10, (LEAST_SIDE - side) / 2)))));
  [framed, camera.isMoved] = [area, false];
}

function step() {
  if (tiles.size <= MAX_LIVE_TILES) return void (tiles = physics.step(tiles, generation++));
  due = null;
  write("#notice", "The pattern has grown too large for this page.");
}

function restart() {
  [tiles, generation, due] = [firstTiles, given.generation, null];
  write("#notice", given.had_sparks ? "Its board had random sparks, which this page leaves out." : "");
}

function drawFrame() {
  const began = performance.now();
  while (due !== null && due <= began && performance.now() < began + STEPPING_MS) {
    due += 1000 / Number(speed.value);
    step();
  }
  // What there was no time for is not made up later.
  if (due !== null) due = Math.max(due, began);
  painter.begin(given.settings.edges);
  painter.cells({ tile: (column, row) => tiles.get(keyOf(column, row)) }, camera.extent, tiles.values());
  painter.marks(given.annotations.marks);
  painter.labels(given.annotations.labels);
  const population = [...tiles.values()].reduce((sum, tile) => sum + tile.population, 0);
  write("#counts", `Generation ${generation.toLocaleString("en")} · ${count(population, "cell")}`);
  write("#run", due === null ? "Play" : "Pause");
  if (due !== null) redraw();
}

/** @type {[selector: string, key: string, act: () => unknown][]} */
const CONTROLS = [
  ["#run", " ", () => (due = due === null ? performance.now() : null)],
  ["#step", "Enter", () => ((due = null), step())],
  ["#restart", "r", restart],
  ["#zoom-out", "[", () => camera.magnify(1 / 1.5)],
  ["#zoom-in", "]", () => camera.magnify(1.5)],
  ["#fit", "f", () => fit(wholePattern())],
];
for (const [selector, key, act] of CONTROLS) {
  onClick(selector, () => (act(), redraw()));
  addEventListener("keydown", (event) => {
    // On a control, Space and Enter are that control's.
    const isTaken = event.target !== document.body && [" ", "Enter"].includes(key);
    if (event.key !== key || isTaken || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
    redraw();
  });
}

function showWords() {
  const { settings, annotations: { about } } = given;
  document.title = settings.title ?? about.name ?? document.title;
  write("#title", document.title);
  const credit = [about.name !== document.title && about.name, about.author && `By ${about.author}`, describe(settings)];
  write("#credit", credit.filter(Boolean).join(" · "));
  write("#comments", (about.comments ?? []).join("\n"));
  find("#about", HTMLElement).hidden = !about.comments?.length;
  const wanted = settings.speed === "max" ? Infinity : settings.speed;
  speed.append(...SPEEDS.map((rate) => new Option(`${rate}/s`, String(rate))));
  speed.value = String(SPEEDS.find((rate) => rate >= wanted) ?? SPEEDS.at(-1));
}

painter.theme = themeOf(given.settings);
camera.shape(given.settings);
onFrame(drawFrame);
new Pointers(canvas, camera, { tool: () => "pan", onChange: redraw });
showWords();
restart();
new ResizeObserver(() => {
  camera.screen = { w: canvas.clientWidth, h: canvas.clientHeight };
  if (!camera.isMoved) fit(framed);
  redraw();
}).observe(canvas);
