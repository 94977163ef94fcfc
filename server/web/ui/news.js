// The messages that the board's events come to.

import { describeNewRole } from "../people/rights.js";
import { onFrame } from "../view/redraw.js";
import { find, write } from "./page.js";
import { advise, forgetWarnings, showEnding, toast, warn, withdraw } from "./status.js";

/**
 * @param {import("../net/session.js").Session} session
 * @param {import("../match/play.js").Play} play
 */
export function bindNews(session, play) {
  /** @type {Ended | null} */
  let ended = null;
  const showTitle = () => (document.title = `${write("#title", session.title).textContent} · Lifeboard`);
  showTitle();
  session.on("settings", showTitle);
  session.on("welcome", () => (ended = null));
  session.on("new_run", () => (ended = null));
  session.on("ended", (event) => (ended = event));
  // A match has its own scores.
  onFrame(() => session.settings && showEnding(play.match ? null : ended, session.settings));
  session.on("notice", ({ message }) => warn(message));
  session.on("ack", ({ warnings }) => warnings?.forEach((warning) => warn(warning)));
  session.on("activity", ({ player, name, text, loss }) => {
    const isOwnLoss = !play.match && loss?.players.includes(session.you?.id ?? 0);
    if (!isOwnLoss && player !== session.you?.id) toast(`${name} ${text}`);
  });
  session.on("new_role", () => {
    const { you, settings } = session;
    // While the guests only watch, a banner says so.
    if (you && settings && !settings.guests_watch) advise(describeNewRole(you.role, settings));
  });
  session.on("arrived", ({ isFirst }) => {
    const isExposed = () => session.isHost && session.settings?.access === "open";
    if (isFirst && session.tokens.maker.get()) warn("You are this board's host. Anyone can edit it, until you change that in Share.", isExposed);
  });
  for (const { id } of document.querySelectorAll(".closable")) {
    find(`#${id}`, HTMLElement).addEventListener("click", () => {
      withdraw(`#${id}`);
      if (id === "ending") ended = null;
      if (id === "warning") forgetWarnings();
    });
  }
}
