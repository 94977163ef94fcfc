// Seeing what another player sees, and showing the others what this one does.

import { SharedCursor, draftOf } from "../net/shared-cursor.js";
import { find } from "../ui/page.js";
import { advise, offer, toast, withdraw } from "../ui/status.js";
import { onFrame, redraw } from "../view/redraw.js";

const POINTED_MS = 10_000;

export class Following {
  #parts;

  /** @param {Pick<Parts, "session" | "camera" | "framing" | "moments" | "company" | "people" | "panel" | "tools" | "play">} parts */
  constructor(parts) {
    this.#parts = parts;
    const { session, camera, framing, moments, people, tools, play } = parts;
    session.on("presence", ({ cursors }) => {
      const moved = cursors.find(({ player }) => player === framing.leader?.player);
      if (moved?.view) framing.followPlayer(moved.player, moved.view);
      else if (moved) this.stop();
    });
    session.on("bring", ({ player, area }) => {
      if (player === session.you?.id) return;
      moments.leave();
      framing.followPlayer(player, area);
      // A script has no view to go on following.
      if (player === 0) this.stop();
    });
    session.on("point", (cell) => offer("#pointed", `${cell.name} points at ${cell.x}, ${cell.y}.`, [() => {
      camera.goTo(cell);
      redraw();
    }], POINTED_MS));
    /** @type {number | undefined} */
    let ownPlot;
    session.on("locks", ({ locks }) => {
      const plot = locks.find(({ kind, players }) => kind && players.includes(session.you?.id ?? 0));
      const news = session.you?.role === "viewer" ? "A plot is kept for you." : "You have a plot to draw in.";
      if (plot && plot.id !== ownPlot && !play.match) offer("#pointed", news, [() => this.#show(plot.areas[0])], POINTED_MS);
      if (!plot && ownPlot !== undefined) {
        withdraw("#pointed");
        advise("You no longer have a plot.");
      }
      ownPlot = plot?.id;
    });
    session.on("scene", () => {
      withdraw("#pointed");
      // A player needs to see their own plot.
      if (play.isEntering) this.stop();
    });
    // Whoever starts to draw wants the board to stay where it is.
    find("#board", HTMLElement).addEventListener("pointerdown", () => tools.isInUse && this.stop());

    const cursor = new SharedCursor(session.connection, () => {
      const place = moments.seq === null ? tools.hover : null;
      // A follower passes on what they were given, or two who follow each other would drift.
      return { ...(place && camera.toBoard(place)), draft: draftOf(tools.preview), view: framing.leader?.view ?? camera.outline() };
    });
    session.on("welcome", () => cursor.forget());
    onFrame(() => {
      if (session.you) cursor.update();
      if (framing.leader) offer("#following", `Following ${people.nameOf(framing.leader.player)}`, [() => this.stop()]);
      else withdraw("#following");
    });
  }

  /** @param {number} player */
  start(player) {
    const { company, framing, panel, people } = this.#parts;
    const view = company.cursors.get(player)?.view;
    if (!view) return toast(`${people.nameOf(player)} has no view to follow.`);
    panel.makeWay();
    framing.followPlayer(player, view);
    redraw();
  }

  /** @param {Area} area */
  #show(area) {
    const { camera } = this.#parts;
    camera.show(area, camera.zoomFor(area));
    camera.isMoved = true;
    redraw();
  }

  stop() {
    this.#parts.framing.stopFollowingPlayer();
    redraw();
  }
}
