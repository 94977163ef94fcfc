// The canvas: the shape of the board that is on it, and each frame from the cells up.

import { showControls } from "../ui/controls.js";
import { find, onClick } from "../ui/page.js";
import { review, showConnection, showCounts, showPlace, showRun, warn } from "../ui/status.js";
import { themeOf } from "./colours.js";
import { Painter } from "./painter.js";
import { onFrame, redraw } from "./redraw.js";

export class Scene {
  #parts;
  #painter;
  /** What the canvas's size depended on when the board was last fitted to it. */
  #layout = "";

  /** @param {Omit<Parts, "people" | "panel">} parts */
  constructor(parts) {
    const [{ session, camera, framing }, canvas] = [parts, find("#board", HTMLCanvasElement)];
    this.#parts = parts;
    this.#painter = new Painter(canvas, camera);
    onFrame(() => this.#draw());
    new ResizeObserver(([{ contentRect }]) => this.#resize({ w: contentRect.width, h: contentRect.height })).observe(canvas);
    session.on("settings", () => this.#shape());
    session.on("scene", () => (this.#shape(), framing.open()));
    // A new board on the same plane changes no size, and may lie anywhere.
    session.on("activity", ({ command }) => camera.isEndless && (command === "load" || command === "new_game") && framing.open());
    session.on("arrived", ({ isFirst }) => {
      const place = isFirst && placeIn(location.search);
      if (place) camera.goTo(place.cell, place.zoom);
    });
    // This does not wait for a frame, which a hidden tab never gets.
    session.on("connection", () => this.#showState());
    onClick("#fit", () => (framing.fit(), redraw()));
    onClick("#zoom-in", () => (camera.magnify(2), redraw()));
    onClick("#zoom-out", () => (camera.magnify(0.5), redraw()));
  }

  /** @param {{ w: number, h: number }} screen */
  #resize(screen) {
    const { camera, framing, session, play } = this.#parts;
    const layout = [innerWidth, innerHeight, ...["#people", "#past", "#match"].map((bar) => find(bar, HTMLElement).hidden)].join();
    // The words at the foot may take another line at any time, and the board must not move for that.
    if (layout === this.#layout && !play.match) camera.resize(screen);
    else {
      camera.screen = screen;
      if (session.settings) framing.refit();
    }
    this.#layout = layout;
    redraw();
  }

  /** Returns the settings of the moment on screen. */
  #shape() {
    const { session, moments, camera, viewport, framing } = this.#parts;
    const shown = moments.settings ?? session.settings;
    if (!shown) return null;
    const [before, wasHexagonal] = [camera.extent, camera.isHexagonal];
    const isResized = shown.width !== camera.home.w || shown.height !== camera.home.h;
    camera.shape(shown);
    // A plane's cells stay where they are when its home area changes.
    const isReshaped = before.w !== camera.extent.w || before.h !== camera.extent.h;
    if (isResized || isReshaped) viewport.forget();
    if (isReshaped) framing.open();
    else if (camera.isHexagonal !== wasHexagonal) framing.refit();
    return shown;
  }

  #showState() {
    const { session, drafts, tools, rights, framing, viewport } = this.#parts;
    showConnection(session.connection.state, session.you, session.trouble, drafts.size);
    showControls(tools.tool, (role) => rights.may(role), framing.isFollowingPattern);
    review([rights.situation, viewport.isFar, drafts.isHeld].join());
  }

  #draw() {
    const { session, camera, framing, mirror, moments, viewport, tools } = this.#parts;
    const [{ settings, you, stepping }, shown] = [session, this.#shape()];
    this.#showState();
    if (!settings || !shown || !you) return;
    const cells = moments.seq === null ? mirror.shown() : moments.replica;
    showRun(settings, shown, stepping);
    framing.update(mirror.replica.seq, settings.running || stepping !== null);
    if (!framing.isAiming) viewport.update();
    const place = camera.isEndless ? tools.hover : null;
    showPlace(place && camera.cellAt(place));
    find("#far", HTMLElement).hidden = !viewport.isFar;
    if (!cells.isWhole && session.connection.isLive) return;
    showCounts(viewport.hasLoaded ? cells : null);
    find("#goal", HTMLElement).hidden = settings.on_end !== "pause" || cells.generation > 0 || cells.population > 0;
    this.#painter.theme = themeOf({ ...shown, theme: settings.theme });
    this.#painter.begin(shown.edges);
    this.#paint(cells, you);
  }

  /**
   * @param {import("../net/replica.js").Replica} cells
   * @param {You} you
   */
  #paint(cells, you) {
    const [{ camera, moments, viewport, writing, company, drafts, tools, play, music }, painter] = [this.#parts, this.#painter];
    if (play.paintReplay(painter)) return redraw();
    if (!viewport.overview) painter.cells(cells, viewport.covered);
    find("#unloaded", HTMLElement).hidden = !painter.unloaded(viewport.overview ? painter.density(viewport.overview) : viewport.covered);
    writing.paint(painter, moments.seq);
    if (moments.seq !== null) return;

    music.paint(painter, cells.generation);
    for (const shape of [...drafts.shapes, tools.preview]) {
      if (shape) painter.draft(shape.cells.map(([x, y, state]) => ({ x, y, w: 1, h: 1, state })), you.id, shape.erases);
    }
    const caret = tools.caretCell;
    if (caret) painter.marker({ x: caret.x + 0.5, y: caret.y + 0.5 }, you.id, "", Math.max(0.7 * camera.zoom, 6));
    if (play.match) play.paintPlots(painter);
    else company.paintLocks(painter, you);
    if (company.paint(painter)) redraw();
  }
}

/**
 * Where a link opens its board, if it says.
 * @param {string} query
 */
function placeIn(query) {
  const [x, y, zoom] = ["x", "y", "zoom"].map((name) => new URLSearchParams(query).get(name) || undefined);
  if (!x && !y && !zoom) return null;
  const place = { cell: { x: Number(x), y: Number(y) }, zoom: zoom === undefined ? undefined : Number(zoom) };
  if (Object.values(place.cell).every(Number.isSafeInteger) && (place.zoom ?? 1) > 0) return place;
  warn("This link's place makes no sense: it needs two whole numbers, x and y, and perhaps a zoom above 0.");
  return null;
}
