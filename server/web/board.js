// A board's page: it joins the connection, the pointer and the canvas.

import { contains } from "./area.js";
import { Camera } from "./camera.js";
import { themeOf } from "./colours.js";
import { Connection } from "./connection.js";
import { bindControls, showControls } from "./controls.js";
import { Framing } from "./framing.js";
import { count, desktopCommand, find, takeToken, write } from "./page.js";
import { Painter } from "./painter.js";
import { People } from "./people.js";
import { Pointers } from "./pointer.js";
import { Replica } from "./replica.js";
import { showConnected, showCounts, showEnding, showPlace, showRun, showTrouble, toast, warn } from "./status.js";
import { MAX_CELLS, runsOf } from "./stroke.js";
import { Viewport } from "./viewport.js";

const CURSOR_MS = 100;
const SPARK_MS = 600;
const POINT_MS = 2500;

/** @type {Settings | null} */
let settings = null;
/** @type {Stepping | null} */
let stepping = null;
/** @type {Ended | null} */
let ended = null;
/** @type {You | null} */
let you = null;
/** @type {import("./pointer.js").Tool} */
let chosenTool = "paint";
/** @type {Set<import("./stroke.js").Stroke>} Those that were sent, and are still shown as drafts. */
const landing = new Set();
/** @type {Map<number, Cursor>} */
const cursors = new Map();
/** @type {{ place: Point, player: number, name: string, until: number }[]} */
let flashes = [];
let isDrawDue = false;
let isCursorDue = false;

const canvas = find("#board", HTMLCanvasElement);
const token = takeToken();
const camera = new Camera();
const replica = new Replica();
const painter = new Painter(canvas, camera);
const connection = new Connection(token, receive, (message, isFinal) => {
  showTrouble(message, isFinal);
  // Its end would never be heard of.
  followStep(null);
  redraw();
});
const viewport = new Viewport(connection, camera, replica, { onChange: redraw, onRefusal: warn });
const framing = new Framing(connection, camera, { isDrawing: () => pointers.stroke !== null, onChange: redraw });
const pointers = new Pointers(canvas, camera, { tool, onStroke: land, onChange: pointerMoved });
const people = new People({
  onRename: async (name) => (await ask({ type: "rename", name })) && connection.name.set(name),
  onSay: (text) => ask({ type: "chat", text }),
});

function mayEdit() {
  return connection.isLive && ["editor", "host"].includes(you?.role ?? "");
}

function tool() {
  return mayEdit() && !viewport.isFar ? chosenTool : "pan";
}

/** @param {import("./pointer.js").Tool} wanted */
function choose(wanted) {
  chosenTool = wanted;
  if (wanted !== "pan" && viewport.isFar) toast("The cells are too small to draw on from here. Zoom in first.");
  redraw();
}

/**
 * Sends a command, and tells the player if it fails.
 * @param {Command} command
 */
function ask(command) {
  return connection.ask(command).catch((/** @type {Error} */ error) => toast(error.message));
}

/** @param {import("./stroke.js").Stroke} stroke */
async function land(stroke) {
  if (stroke.cells.length === MAX_CELLS) warn(`A stroke has at most ${count(MAX_CELLS, "cell")}, so the rest was left out.`);
  landing.add(stroke);
  await ask({ type: stroke.erases ? "erase" : "paint", cells: stroke.cells });
  landing.delete(stroke);
  redraw();
}

async function undo() {
  const undone = (await ask({ type: "undo" }))?.undone;
  if (undone && undone.restored < undone.total) {
    toast(`${undone.restored} of ${undone.total} cells were taken back. The others have changed since.`);
  }
}

function share() {
  const link = new URL(location.pathname, location.href);
  write("#link", link.href);
  write("#command", desktopCommand(link, token.get()));
  find("#token-warning", HTMLElement).hidden = !token.get();
  find("#sharing", HTMLDialogElement).showModal();
}

/** The pointer's place on the screen, unless that is so far out that no cell can be there. */
function hover() {
  const place = pointers.hover;
  const isLost = place && camera.isPlane && !contains(camera.extent, { ...camera.cellAt(place), w: 1, h: 1 });
  return isLost ? null : place;
}

function pointerMoved() {
  redraw();
  if (isCursorDue) return;
  isCursorDue = true;
  setTimeout(() => {
    isCursorDue = false;
    const place = hover();
    connection.tell({ type: "cursor", ...(place && camera.toBoard(place)), draft: pointers.stroke?.toDraft() });
  }, CURSOR_MS);
}

/** @param {Settings} changed */
function adopt(changed) {
  settings = changed;
  painter.theme = themeOf(changed);
  showRun(changed, stepping);
  showEnding(ended, changed);
  const [wasPlane, isPlane] = [camera.isPlane, changed.edges === "none"];
  if (changed.width === camera.home.w && changed.height === camera.home.h && isPlane === wasPlane) return;
  camera.home = { x: 0, y: 0, w: changed.width, h: changed.height };
  camera.isPlane = isPlane;
  viewport.forget();
  // A plane's cells stay where they are when its home area changes.
  if (!wasPlane || !isPlane) framing.open();
}

/** @param {Stepping | null} step */
function followStep(step) {
  stepping = step;
  if (settings) showRun(settings, stepping);
}

/** @param {You} identity */
function become(identity) {
  you = identity;
  showConnected(identity);
  find("#name", HTMLInputElement).value = identity.name;
}

/** @param {ServerEvent} event */
function receive(event) {
  const middleOf = (/** @type {Point} */ cell) => ({ x: cell.x + 0.5, y: cell.y + 0.5 });
  switch (event.type) {
    case "welcome":
      become(event.you);
      ended = null;
      adopt(event.settings);
      people.forgetChat();
      cursors.clear();
      viewport.forget();
      break;
    case "you":
      become(event.you);
      break;
    case "settings":
      adopt(event.settings);
      break;
    case "snapshot":
    case "diff":
      replica.apply(event, event.type === "snapshot");
      break;
    case "ended":
    case "new_run":
      ended = event.type === "ended" ? event : null;
      return settings && showEnding(ended, settings);
    case "spark":
      flashes = [...flashes.slice(-20), { place: middleOf(event), player: 0, name: "", until: performance.now() + SPARK_MS }];
      break;
    case "point":
      flashes = [...flashes.slice(-20), { ...event, place: middleOf(event), until: performance.now() + POINT_MS }];
      break;
    case "players":
      people.showPlayers(event.players, event.count);
      for (const player of cursors.keys()) if (!people.names.has(player)) cursors.delete(player);
      break;
    case "presence":
      for (const cursor of event.cursors) if (cursor.player !== you?.id) cursors.set(cursor.player, cursor);
      break;
    case "chat":
    case "activity":
      // A new board on the same plane changes no size, and may lie anywhere.
      if (camera.isPlane && (event.command === "load" || event.command === "new_game")) moveCamera(() => framing.open());
      if (event.type === "activity" && event.player !== you?.id) toast(`${event.name} ${event.text}`);
      return people.addLine(event, event.type === "chat");
    case "stepping":
      followStep(event.done < event.total ? event : null);
      break;
    case "notice":
      return warn(event.message);
    case "ack":
      return event.warnings?.length && warn(event.warnings.join(" "));
    default:
      return;
  }
  redraw();
}

function redraw() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function draw() {
  isDrawDue = false;
  showControls(tool(), mayEdit(), framing.isFollowing);
  if (!settings || !you) return;
  framing.update(replica.seq, settings.running || stepping !== null);
  if (!framing.isAiming) viewport.update();
  const place = camera.isPlane ? hover() : null;
  showPlace(place && camera.cellAt(place));
  find("#far", HTMLElement).hidden = !viewport.isFar;
  if (!replica.isWhole && connection.isLive) return;
  showCounts(replica);
  painter.begin(settings.edges);
  if (viewport.overview) painter.density(viewport.overview);
  else painter.cells(replica, viewport.covered);

  for (const stroke of [...landing, pointers.stroke]) {
    if (stroke) painter.draft(stroke.cells.map(([x, y]) => ({ x, y, w: 1, h: 1 })), you.id, stroke.erases);
  }
  for (const { player, x, y, draft } of cursors.values()) {
    if (draft) painter.draft(runsOf(draft), player, draft.erase ?? false);
    if (x !== undefined && y !== undefined) painter.marker({ x, y }, player, people.names.get(player) ?? "", 4);
  }
  const now = performance.now();
  flashes = flashes.filter(({ until }) => until > now);
  for (const { place, player, name, until } of flashes) {
    painter.marker(place, player, name, 6 + (30 * ((until - now) % SPARK_MS)) / SPARK_MS);
    redraw();
  }
}

/** @param {() => void} move */
function moveCamera(move) {
  move();
  redraw();
}

bindControls(
  {
    run: () => ask({ type: settings?.running || stepping ? "pause" : "resume" }),
    step: () => ask({ type: "step" }),
    paint: () => choose("paint"),
    erase: () => choose("erase"),
    pan: () => choose("pan"),
    fit: () => moveCamera(() => framing.fit()),
    "zoom-in": () => moveCamera(() => camera.magnify(2)),
    "zoom-out": () => moveCamera(() => camera.magnify(0.5)),
    undo,
    share,
  },
  (dx, dy) => moveCamera(() => camera.pan(dx, dy)),
);

new ResizeObserver(([{ contentRect }]) => {
  camera.screen = { w: contentRect.width, h: contentRect.height };
  if (settings) framing.refit();
  redraw();
}).observe(canvas);

const boardName = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);
document.title = `${boardName} · Lifeboard`;
write("#title", boardName);
