// A board's page: it joins the connection, the pointer and the canvas.

import { Play } from "./match/play.js";
import { Connection } from "./net/connection.js";
import { Drafts } from "./net/drafts.js";
import { takeToken, tidyAddress } from "./net/identity.js";
import { Mirror } from "./net/mirror.js";
import { SharedCursor, draftOf } from "./net/shared-cursor.js";
import { Viewport } from "./net/viewport.js";
import { Caret } from "./tools/caret.js";
import { Hand } from "./tools/hand.js";
import { Pointers } from "./tools/pointers.js";
import { Undo } from "./tools/undo.js";
import { bindControls, showControls, showExtras, showSpeed } from "./ui/controls.js";
import { keepTable, offerLastSeen } from "./ui/last-seen.js";
import { LostWork } from "./ui/lost-work.js";
import { Moments } from "./ui/moments.js";
import { endlessAxes, find, write } from "./ui/page.js";
import { Patterns } from "./ui/patterns.js";
import { People } from "./ui/people.js";
import { closedAreas, describeNewRole, includes, whyNot } from "./ui/rights.js";
import { Sharing, placeIn } from "./ui/sharing.js";
import { StatePicker, inState } from "./ui/state-picker.js";
import { advise, offer, showConnection, showCounts, showEnding, showPlace, showRun, toast, warn, withdraw } from "./ui/status.js";
import { contains } from "./view/area.js";
import { Camera } from "./view/camera.js";
import { themeOf } from "./view/colours.js";
import { Company } from "./view/company.js";
import { Framing } from "./view/framing.js";
import { Painter } from "./view/painter.js";
import { Writing } from "./view/writing.js";

const POINTED_MS = 10_000;

/** @type {Settings | null} */
let settings = null;
/** @type {Stepping | null} */
let stepping = null;
/** @type {Ended | null} */
let ended = null;
/** @type {You | null} */
let you = null;
let trouble = "";
let isDrawDue = false;

tidyAddress();
const canvas = find("#board", HTMLCanvasElement);
const token = takeToken();
const camera = new Camera();
const company = new Company();
const painter = new Painter(canvas, camera);
const sharing = new Sharing(camera, ask);
const moments = new Moments(() => {
  viewport.forget();
  redraw();
});
/** @type {Connection} */
const connection = new Connection(token, { onEvent: receive, onTrouble: noteTrouble, onRecovery: showState, view: () => viewport.firstView });
const mirror = new Mirror(connection, redraw);
const drafts = new Drafts(connection, showState);
const undo = new Undo(connection, drafts);
const play = new Play(connection, camera, { ask, onChange: redraw, onScene: showScene });
const states = new StatePicker();
const writing = new Writing(connection, redraw);
const hand = new Hand(camera, drafts, {
  rule: () => settings?.rule ?? "",
  state: () => states.chosen,
  closedAreas: () => (you && !play.match ? closedAreas(company.locks, you) : []),
  enter: (shape, isStamp) => play.takes(shape, isStamp),
});
const patterns = new Patterns(pickUp, () => settings);
const viewport = new Viewport(connection, camera, mirror.replica, moments, { onChange: redraw, onRefusal: warn });
const framing = new Framing(connection, camera, { isDrawing: () => pointers.stroke !== null, focus: () => play.focus, onChange: redraw });
const pointers = new Pointers(canvas, camera, {
  tool,
  onStroke: (stroke) => hand.land(stroke),
  onStamp: (cell) => hand.useAt(cell),
  onTap: () => may("painter") || explain(),
  onChange: redraw,
});
const caret = new Caret(canvas, camera, { onUse: (cell) => (may("painter") ? hand.useAt(cell) : explain()), onChange: redraw });
const cursor = new SharedCursor(connection, describeCursor);
const lostWork = new LostWork({ getReady: getReadyToDraw, ask });
const people = new People({
  onRename: async (name) => (await ask({ type: "rename", name })) && connection.name.set(name),
  onSay: (text) => drafts.send({ type: "chat", text }).catch((/** @type {Error} */ error) => toast(error.message)),
  onFollow: follow,
  onOpen: listMoments,
});

/**
 * Whether the player can now change the board in this role. Strokes are kept while the connection is being mended.
 * @param {string} role
 */
function may(role) {
  const isHeard = connection.isLive || (role === "painter" && connection.state === "reconnecting" && !play.match);
  return isHeard && moments.seq === null && includes(you?.role ?? "", role) && play.allows(role);
}

/** Says why they cannot. */
function explain() {
  if (!connection.isLive || !you || !settings) advise("There is no connection to the board.");
  else if (play.match && moments.seq === null && includes(you.role, "painter")) advise(play.whyNot());
  else advise(moments.seq === null ? whyNot(you.role, settings) : "This is the past. Go back to the present to change the board.");
}

function tool() {
  return may("painter") && !viewport.isFar ? hand.tool : "pan";
}

/** @param {import("./tools/pointers.js").Tool} wanted */
function choose(wanted) {
  hand.choose(wanted);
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

/**
 * @param {import("./tools/stamp.js").Stamp} stamp
 * @param {string} madeFor
 */
function pickUp(stamp, madeFor) {
  if (!may("painter")) return explain();
  hand.hold(stamp);
  showExtras(false);
  if (settings && madeFor !== settings.rule) warn(`That pattern was made for ${madeFor}, and this board runs ${settings.rule}.`);
  else if (viewport.isFar) toast("The cells are too small to draw on from here. Zoom in first.");
  // The dialog hands the focus back to its button, and the keys would be that button's.
  canvas.focus();
  if (canvas.matches(":focus-visible") && !pointers.hover) caret.show();
  redraw();
}

/** @param {import("./tools/stamp.js").Turn} turn */
function turnStamp(turn) {
  hand.stamp?.turn(turn, camera.isHexagonal);
  redraw();
}

/** What the player is about to put down. */
function preview() {
  const place = hover();
  const middle = tool() === "stamp" && (caret.cell ?? (place && camera.cellAt(place)));
  if (pointers.stroke) return { cells: inState(pointers.stroke.cells, states.chosen), erases: pointers.stroke.erases };
  return middle && hand.stamp ? { cells: hand.stamp.cellsAround(middle), erases: false } : null;
}

/** Esc leaves one thing at a time. */
function cancel() {
  if (pointers.cancel() || play.stopWatching()) redraw();
  else if (hand.stamp) thenRedraw(() => hand.hold(null));
  else if (moments.seq !== null) moments.leave();
  else thenRedraw(() => framing.stopFollowingPlayer());
}

/** A match has come to another phase, or a replay has begun or ended. */
function showScene() {
  if (play.match && play.cellsLeft === null) hand.hold(null);
  if (play.match) showExtras(false);
  if (settings) {
    showEnding(ending(), settings);
    shapeBoard(moments.settings ?? settings);
  }
  thenRedraw(() => framing.open());
}

/** A match has its own scores. */
function ending() {
  return play.match ? null : ended;
}

function openPatterns() {
  patterns.open(play.cellsLeft === null ? null : { cells: play.cellsLeft, side: play.own?.plot?.w ?? Infinity });
}

/** @param {string} message */
function noteTrouble(message) {
  trouble = message;
  // Its end would never be heard of.
  if (!connection.isLive) stepping = null;
  showState();
}

/** This does not wait for a frame, which a hidden tab never gets. */
function showState() {
  showConnection(connection.state, you, trouble, drafts.size);
  const board = !connection.isLive && (moments.seq === null ? mirror.shown() : moments.replica);
  offerLastSeen(board && settings ? { board, settings: moments.settings ?? settings, written: writing.shown } : null);
  showControls(tool(), may, framing.isFollowingPattern);
  // On a good connection a line's echo comes before its ack, and it would show twice.
  people.showUnsent(connection.state === "live" && !drafts.isHeld ? [] : drafts.chatLines);
  redraw();
}

/** Returns to the present, and says why if the player cannot draw there. */
function getReadyToDraw() {
  moments.leave();
  const isReady = connection.isLive && may("painter");
  if (!isReady) explain();
  return isReady;
}

/**
 * @param {number} player
 * @param {Area | undefined} view
 */
function follow(player, view = company.cursors.get(player)?.view) {
  if (view) thenRedraw(() => framing.followPlayer(player, view));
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
  const isLost = place && camera.isEndless && !contains(camera.extent, { ...camera.cellAt(place), w: 1, h: 1 });
  return isLost ? null : place;
}

function describeCursor() {
  const place = moments.seq === null ? hover() : null;
  // A follower passes on what they were given, or two who follow each other would drift.
  const view = framing.leader?.view ?? camera.outline();
  return { ...(place && camera.toBoard(place)), draft: draftOf(preview()), view };
}

/** @param {Settings} changed */
function adopt(changed) {
  if (changed.speed !== settings?.speed) showSpeed(changed.speed);
  settings = changed;
  showTitle(changed.title);
  mirror.adopt(changed);
  states.adopt(changed);
  keepTable(changed, token.get());
  showEnding(ending(), changed);
  shapeBoard(moments.settings ?? changed);
}

function showTitle(title = location.pathname.slice(location.pathname.lastIndexOf("/") + 1)) {
  document.title = `${title} · Lifeboard`;
  write("#title", title);
}

/** @param {Settings} shown */
function shapeBoard(shown) {
  const [before, wasHexagonal] = [camera.extent, camera.isHexagonal];
  const isResized = shown.width !== camera.home.w || shown.height !== camera.home.h;
  camera.home = { x: 0, y: 0, w: shown.width, h: shown.height };
  camera.endless = endlessAxes(shown);
  camera.isHexagonal = shown.neighbourhood === "hexagonal";
  // A plane's cells stay where they are when its home area changes.
  const isReshaped = before.w !== camera.extent.w || before.h !== camera.extent.h;
  if (isResized || isReshaped) viewport.forget();
  if (isReshaped) framing.open();
  else if (camera.isHexagonal !== wasHexagonal) framing.refit();
}

/** @param {You} identity */
function become(identity) {
  // While the guests only watch, a banner says so.
  if (you && settings && you.role !== identity.role && !settings.guests_watch) advise(describeNewRole(identity.role, settings));
  you = identity;
  play.show(you);
  showState();
  find("#name", HTMLInputElement).value = identity.name;
}

/**
 * @param {You} identity
 * @param {Settings} given
 */
function welcome(identity, given) {
  const place = you ? null : placeIn(location.search, warn);
  ended = null;
  drafts.resume(!you || identity.key === you.key);
  mirror.resume();
  viewport.resume();
  adopt(given);
  become(identity);
  play.adopt(null, identity);
  if (place) camera.goTo(place.cell, place.zoom);
  people.forgetChat();
  company.forget();
  writing.forget();
  cursor.forget();
}

/** @param {Remark} activity */
function noteActivity({ player, name, text, command, loss }) {
  // A new board on the same plane changes no size, and may lie anywhere.
  if (camera.isEndless && (command === "load" || command === "new_game")) thenRedraw(() => framing.open());
  if (command === "clear_chat") people.forgetChat();
  if (people.isOpen && (command === "name_moment" || command === "unname_moment")) listMoments();
  if (!play.match && loss?.players.includes(you?.id ?? 0)) lostWork.add(name, loss);
  else if (player !== you?.id) toast(`${name} ${text}`);
}

/** @param {ServerEvent} event */
function receive(event) {
  switch (event.type) {
    case "welcome":
      sharing.arrival = event;
      welcome(event.you, event.settings);
      break;
    case "you":
      become(event.you);
      break;
    case "settings":
      adopt(event.settings);
      break;
    case "physics":
      return mirror.learn(event);
    case "packed":
      if (settings) mirror.receive(event, settings);
      break;
    case "ended":
    case "new_run":
      ended = event.type === "ended" ? event : null;
      return settings && showEnding(ending(), settings);
    case "past":
      moments.receive(event);
      break;
    case "spark":
      company.spark(event);
      break;
    case "point":
      company.point(event);
      offer("#pointed", `${event.name} points at ${event.x}, ${event.y}.`, [() => thenRedraw(() => camera.goTo(event))], POINTED_MS);
      break;
    case "bring":
      if (event.player === you?.id) return;
      moments.leave();
      follow(event.player, event.area);
      // A script has no view to go on following.
      if (event.player === 0) framing.stopFollowingPlayer();
      break;
    case "annotations":
      writing.change(event.annotations);
      break;
    case "locks":
      adoptLocks(event.locks);
      break;
    case "match":
      play.adopt(event.match, you);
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
  const [shown, cells] = moments.seq === null ? [settings, mirror.shown()] : [moments.settings ?? settings, moments.replica];
  shapeBoard(shown);
  painter.theme = themeOf({ ...shown, theme: settings.theme });
  states.show(tool() === "paint");
  showRun(settings, shown, stepping);
  framing.update(mirror.replica.seq, settings.running || stepping !== null);
  if (!framing.isAiming) viewport.update();
  cursor.update();
  showLeader();
  const place = camera.isEndless ? hover() : null;
  showPlace(place && camera.cellAt(place));
  find("#far", HTMLElement).hidden = !viewport.isFar;
  if (!cells.isWhole && connection.isLive) return;
  showCounts(viewport.hasLoaded ? cells : null);
  find("#goal", HTMLElement).hidden = settings.on_end !== "pause" || cells.generation > 0 || cells.population > 0;
  painter.begin(shown.edges);
  if (play.paintReplay(painter)) return redraw();
  if (viewport.overview) painter.density(viewport.overview);
  else painter.cells(cells, viewport.covered);
  writing.paint(painter, moments.seq);
  if (moments.seq !== null) return;

  for (const shape of [...drafts.shapes, preview()]) {
    if (shape) painter.draft(shape.cells.map(([x, y, state]) => ({ x, y, w: 1, h: 1, state })), you.id, shape.erases);
  }
  if (caret.cell) painter.marker({ x: caret.cell.x + 0.5, y: caret.cell.y + 0.5 }, you.id, "", Math.max(0.7 * camera.zoom, 6));
  const nameOf = (/** @type {number} */ player) => people.nameOf(player);
  if (play.match) play.paintPlots(painter);
  else company.paintLocks(painter, you, nameOf);
  if (company.paint(painter, nameOf)) redraw();
}

function showLeader() {
  const { leader } = framing;
  if (leader) offer("#following", `Following ${people.nameOf(leader.player)}`, [() => thenRedraw(() => framing.stopFollowingPlayer())]);
  else withdraw("#following");
}

/** @param {() => void} change */
function thenRedraw(change) {
  change();
  redraw();
}

bindControls(
  {
    run: () => ask({ type: settings?.running || stepping ? "pause" : "resume" }),
    step: () => ask({ type: "step" }),
    paint: () => choose("paint"),
    erase: () => choose("erase"),
    pan: () => choose("pan"),
    fit: () => thenRedraw(() => framing.fit()),
    "zoom-in": () => thenRedraw(() => camera.magnify(2)),
    "zoom-out": () => thenRedraw(() => camera.magnify(0.5)),
    undo: () => (play.isEntering ? play.entry.undo() : undo.run("undo")),
    redo: () => undo.run("redo"),
    "open-patterns": openPatterns,
    afford: openPatterns,
    "new-match": () => {
      showExtras(false);
      find("#games", HTMLDialogElement).showModal();
    },
    clockwise: () => turnStamp("clockwise"),
    anticlockwise: () => turnStamp("anticlockwise"),
    "left-right": () => turnStamp("left-right"),
    "top-bottom": () => turnStamp("top-bottom"),
    "drop-stamp": cancel,
    share: () => (settings && connection.isLive ? sharing.open(settings, you?.role === "host", token.get()) : explain()),
  },
  {
    pan: (dx, dy) => thenRedraw(() => camera.pan(dx, dy)),
    setSpeed: async (speed) => (await ask({ type: "configure", speed })) || (settings && showSpeed(settings.speed)),
    cancel,
    explain,
  },
);

for (const message of document.querySelectorAll(".closable")) {
  message.addEventListener("click", () => {
    message.toggleAttribute("hidden", true);
    if (message.id === "ending") ended = null;
  });
}

// Whoever starts to draw wants the board to stay where it is.
canvas.addEventListener("pointerdown", () => pointers.stroke && framing.stopFollowingPlayer());

new ResizeObserver(([{ contentRect }]) => {
  camera.screen = { w: contentRect.width, h: contentRect.height };
  if (settings) framing.refit();
  redraw();
}).observe(canvas);

showTitle();
connection.start();
