// A board's page: it joins the connection, the pointer and the canvas.

import { contains } from "./area.js";
import { Camera } from "./camera.js";
import { themeOf } from "./colours.js";
import { Company } from "./company.js";
import { Connection } from "./connection.js";
import { bindControls, showControls } from "./controls.js";
import { SharedCursor } from "./cursor.js";
import { Framing } from "./framing.js";
import { takeToken, tidyAddress } from "./identity.js";
import { LostWork } from "./lost.js";
import { Moments } from "./moments.js";
import { count, find, write } from "./page.js";
import { Painter } from "./painter.js";
import { People } from "./people.js";
import { Pointers } from "./pointer.js";
import { Replica } from "./replica.js";
import { closedAreas, describeNewRole, includes, whyNot } from "./rights.js";
import { Sharing, placeIn } from "./sharing.js";
import { advise, offer, showConnected, showCounts, showEnding, showPlace, showRun, showTrouble, toast, warn, withdraw } from "./status.js";
import { MAX_CELLS } from "./stroke.js";
import { Viewport } from "./viewport.js";

const POINTED_MS = 10_000;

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
let isDrawDue = false;

tidyAddress();
const canvas = find("#board", HTMLCanvasElement);
const token = takeToken();
const camera = new Camera();
const replica = new Replica();
const company = new Company();
const painter = new Painter(canvas, camera);
const sharing = new Sharing(camera, ask);
const moments = new Moments(() => {
  viewport.forget();
  redraw();
});
const connection = new Connection(token, receive, (message, isFinal) => {
  showTrouble(message, isFinal);
  // Its end would never be heard of.
  stepping = null;
  redraw();
});
const viewport = new Viewport(connection, camera, replica, moments, { onChange: redraw, onRefusal: warn });
const framing = new Framing(connection, camera, { isDrawing: () => pointers.stroke !== null, onChange: redraw });
const pointers = new Pointers(canvas, camera, { tool, onStroke: land, onTap: () => may("painter") || explain(), onChange: redraw });
const cursor = new SharedCursor(connection, describeCursor);
const lostWork = new LostWork({ getReady: getReadyToDraw, ask });
const people = new People({
  onRename: async (name) => (await ask({ type: "rename", name })) && connection.name.set(name),
  onSay: (text) => ask({ type: "chat", text }),
  onFollow: follow,
  onOpen: listMoments,
});

/**
 * Whether the player can now change the board in this role.
 * @param {string} role
 */
function may(role) {
  return connection.isLive && moments.seq === null && includes(you?.role ?? "", role);
}

/** Says why they cannot. */
function explain() {
  if (!connection.isLive || !you || !settings) advise("There is no connection to the board.");
  else advise(moments.seq === null ? whyNot(you.role, settings) : "This is the past. Go back to the present to change the board.");
}

function tool() {
  return may("painter") && !viewport.isFar ? chosenTool : "pan";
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
  if (you && stroke.keepOutOf(closedAreas(company.locks, you))) advise("A host has locked that area, so you cannot draw in it.");
  if (stroke.cells.length === 0) return;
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

/** Returns to the present, and says why if the player cannot draw there. */
function getReadyToDraw() {
  moments.leave();
  if (!may("painter")) explain();
  return may("painter");
}

/**
 * @param {number} player
 * @param {Area | undefined} view
 */
function follow(player, view = company.cursors.get(player)?.view) {
  if (view) moveCamera(() => framing.followPlayer(player, view));
  else toast(`${people.nameOf(player)} has no view to follow.`);
}

/** @param {Cursor} moved */
function moveCursor(moved) {
  company.cursors.set(moved.player, moved);
  if (moved.player !== framing.leader?.player) return;
  if (moved.view) framing.followPlayer(moved.player, moved.view);
  else framing.stopFollowingPlayer();
}

async function listMoments() {
  moments.list((await connection.ask({ type: "timeline" }).catch(() => null))?.timeline?.named ?? []);
}

/** @param {LockedArea[]} locks */
async function adoptLocks(locks) {
  company.locks = locks;
  if (locks.every(({ players }) => players.every((player) => people.knows(player)))) return;
  people.learnNames((await connection.ask({ type: "players" }).catch(() => null))?.players ?? []);
  redraw();
}

/** The pointer's place on the screen, unless that is so far out that no cell can be there. */
function hover() {
  const place = pointers.hover;
  const isLost = place && camera.isPlane && !contains(camera.extent, { ...camera.cellAt(place), w: 1, h: 1 });
  return isLost ? null : place;
}

function describeCursor() {
  const place = moments.seq === null ? hover() : null;
  // A follower passes on what they were given, or two who follow each other would drift.
  const view = framing.leader?.view ?? camera.outline();
  return { ...(place && camera.toBoard(place)), draft: pointers.stroke?.toDraft(), view };
}

/** @param {Settings} changed */
function adopt(changed) {
  settings = changed;
  painter.theme = themeOf(changed);
  showEnding(ended, changed);
  shapeBoard(moments.settings ?? changed);
}

/** @param {Settings} shown */
function shapeBoard({ width, height, edges }) {
  const [wasPlane, isPlane] = [camera.isPlane, edges === "none"];
  if (width === camera.home.w && height === camera.home.h && isPlane === wasPlane) return;
  camera.home = { x: 0, y: 0, w: width, h: height };
  camera.isPlane = isPlane;
  viewport.forget();
  // A plane's cells stay where they are when its home area changes.
  if (!wasPlane || !isPlane) framing.open();
}

/** @param {You} identity */
function become(identity) {
  // While the guests only watch, a banner says so.
  if (you && settings && you.role !== identity.role && !settings.guests_watch) advise(describeNewRole(identity.role, settings));
  you = identity;
  showConnected(identity);
  find("#name", HTMLInputElement).value = identity.name;
}

/**
 * @param {You} identity
 * @param {Settings} given
 */
function welcome(identity, given) {
  const place = you ? null : placeIn(location.search, warn);
  ended = null;
  adopt(given);
  become(identity);
  if (place) camera.goTo(place.cell, place.zoom);
  people.forgetChat();
  company.forget();
  viewport.forget();
  cursor.forget();
}

/** @param {Remark} activity */
function noteActivity({ player, name, text, command, loss }) {
  // A new board on the same plane changes no size, and may lie anywhere.
  if (camera.isPlane && (command === "load" || command === "new_game")) moveCamera(() => framing.open());
  if (people.isOpen && (command === "name_moment" || command === "unname_moment")) listMoments();
  if (loss?.players.includes(you?.id ?? 0)) lostWork.add(name, loss);
  else if (player !== you?.id) toast(`${name} ${text}`);
}

/** @param {ServerEvent} event */
function receive(event) {
  switch (event.type) {
    case "welcome":
      welcome(event.you, event.settings);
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
    case "past":
      moments.receive(event);
      break;
    case "spark":
      company.spark(event);
      break;
    case "point":
      company.point(event);
      offer("#pointed", `${event.name} points at ${event.x}, ${event.y}.`, [() => moveCamera(() => camera.goTo(event))], POINTED_MS);
      break;
    case "bring":
      if (event.player === you?.id) return;
      moments.leave();
      follow(event.player, event.area);
      // A script has no view to go on following.
      if (event.player === 0) framing.stopFollowingPlayer();
      break;
    case "locks":
      adoptLocks(event.locks);
      break;
    case "players":
      people.showPlayers(event.players, event.count, you?.id);
      if (event.count > event.players.length) break;
      for (const player of company.cursors.keys()) if (!people.here.has(player)) company.cursors.delete(player);
      break;
    case "presence":
      event.cursors.filter(({ player }) => player !== you?.id).forEach(moveCursor);
      break;
    case "chat":
    case "activity":
      if (event.type === "activity") noteActivity(event);
      return people.addLine(event, event.type === "chat");
    case "stepping":
      stepping = event.done < event.total ? event : null;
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
  showControls(tool(), may, framing.isFollowingPattern);
  if (!settings || !you) return;
  const [shown, cells] = moments.seq === null ? [settings, replica] : [moments.settings ?? settings, moments.replica];
  shapeBoard(shown);
  showRun(settings, shown, stepping);
  framing.update(replica.seq, settings.running || stepping !== null);
  if (!framing.isAiming) viewport.update();
  cursor.update();
  showLeader();
  const place = camera.isPlane ? hover() : null;
  showPlace(place && camera.cellAt(place));
  find("#far", HTMLElement).hidden = !viewport.isFar;
  if (!cells.isWhole && connection.isLive) return;
  showCounts(cells);
  painter.begin(shown.edges);
  if (viewport.overview) painter.density(viewport.overview);
  else painter.cells(cells, viewport.covered);
  if (moments.seq !== null) return;

  for (const stroke of [...landing, pointers.stroke]) {
    if (stroke) painter.draft(stroke.cells.map(([x, y]) => ({ x, y, w: 1, h: 1 })), you.id, stroke.erases);
  }
  if (company.paint(painter, you.id, (player) => people.nameOf(player))) redraw();
}

function showLeader() {
  const { leader } = framing;
  if (leader) offer("#following", `Following ${people.nameOf(leader.player)}`, [() => moveCamera(() => framing.stopFollowingPlayer())]);
  else withdraw("#following");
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
    share: () => (settings && connection.isLive ? sharing.open(settings, you?.role === "host", token.get()) : explain()),
  },
  {
    pan: (dx, dy) => moveCamera(() => camera.pan(dx, dy)),
    cancel: () => (moments.seq === null ? moveCamera(() => framing.stopFollowingPlayer()) : moments.leave()),
    explain,
  },
);

// Whoever starts to draw wants the board to stay where it is.
canvas.addEventListener("pointerdown", () => pointers.stroke && framing.stopFollowingPlayer());

new ResizeObserver(([{ contentRect }]) => {
  camera.screen = { w: contentRect.width, h: contentRect.height };
  if (settings) framing.refit();
  redraw();
}).observe(canvas);

const boardName = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);
document.title = `${boardName} · Lifeboard`;
write("#title", boardName);
