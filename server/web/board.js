// A board's page: it joins the connection, the pointer and the canvas.

import { Camera } from "./camera.js";
import { themeOf } from "./colours.js";
import { Connection } from "./connection.js";
import { bindControls, showControls } from "./controls.js";
import { desktopCommand, find, takeToken, write } from "./page.js";
import { Painter } from "./painter.js";
import { People } from "./people.js";
import { Pointers } from "./pointer.js";
import { Replica } from "./replica.js";
import { showConnected, showCounts, showEnding, showRun, showTrouble, toast } from "./status.js";
import { runsOf } from "./stroke.js";
import { Viewport } from "./viewport.js";

const CURSOR_MS = 100;
const SPARK_MS = 600;
const POINT_MS = 2500;

/** @type {Settings | null} */
let settings = null;
/** @type {Stepping | null} */
let stepping = null;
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
const viewport = new Viewport(connection, camera, replica, redraw);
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

function pointerMoved() {
  redraw();
  if (isCursorDue) return;
  isCursorDue = true;
  setTimeout(() => {
    isCursorDue = false;
    connection.tell({ type: "cursor", ...pointers.hover, draft: pointers.stroke?.toDraft() });
  }, CURSOR_MS);
}

/** @param {Settings} changed */
function adopt(changed) {
  settings = changed;
  painter.theme = themeOf(changed);
  showRun(changed, stepping);
  if (changed.width !== camera.board.w || changed.height !== camera.board.h) {
    camera.board = { w: changed.width, h: changed.height };
    camera.fit();
    viewport.forget();
  }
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
      adopt(event.settings);
      showEnding(null);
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
      return showEnding(event.type === "ended" ? event : null);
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
      if (event.type === "activity" && event.player !== you?.id) toast(`${event.name} ${event.text}`);
      return people.addLine(event, event.type === "chat");
    case "stepping":
      return followStep(event.done < event.total ? event : null);
    case "notice":
      return toast(event.message);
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
  showControls(tool(), mayEdit());
  if (!settings || !you) return;
  viewport.update();
  find("#far", HTMLElement).hidden = !viewport.isFar;
  if (!replica.isWhole && connection.isLive) return;
  showCounts(replica);
  painter.begin(settings.edges);
  if (viewport.overview) painter.density(viewport.overview);
  else if (!viewport.isFar) painter.cells(replica);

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
    fit: () => moveCamera(() => camera.fit()),
    "zoom-in": () => moveCamera(() => camera.magnify(2)),
    "zoom-out": () => moveCamera(() => camera.magnify(0.5)),
    undo,
    share,
  },
  (dx, dy) => moveCamera(() => camera.pan(dx, dy)),
);

new ResizeObserver(([{ contentRect }]) => {
  camera.screen = { w: contentRect.width, h: contentRect.height };
  if (camera.isFitted) camera.fit();
  redraw();
}).observe(canvas);

const boardName = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);
document.title = `${boardName} · Lifeboard`;
write("#title", boardName);
