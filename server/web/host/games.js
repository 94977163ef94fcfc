// New game: a ready-made board, or a match.

import { openDialog } from "../ui/controls.js";
import { find, onClick } from "../ui/page.js";
import { confirm } from "../ui/question.js";

/**
 * @param {Parts["session"]} session
 * @param {Parts["play"]} play
 */
export function bindGames(session, play) {
  /** The server does not count a match's entries as work that anyone could lose. */
  async function mayReplaceMatch() {
    return !play.match || play.match.phase === "over" || confirm("End the match?", "It ends for everyone, with no winner, and the new game starts.", "End it");
  }

  /**
   * @param {Match["game"]} game
   * @param {boolean} withBot
   */
  async function startMatch(game, withBot) {
    if (!(await mayReplaceMatch())) return;
    const plays = withBot || !session.isHost || find("#take-part", HTMLInputElement).checked;
    const hasJoined = (await session.askCarefully({ type: "start_match", game })) && plays && (await session.ask({ type: "join_match" }));
    if (hasJoined && withBot) session.ask({ type: "add_bot" });
  }

  /** @param {Preset} preset */
  async function startPreset(preset) {
    if ((await mayReplaceMatch()) && (!play.match || (await session.ask({ type: "end_match" })))) session.askCarefully({ type: "new_game", preset });
  }

  onClick("#new-match", () => openDialog("#games"));
  for (const button of find("#games", HTMLElement).querySelectorAll("button")) {
    if (button.name === "preset") button.addEventListener("click", () => startPreset(/** @type {Preset} */ (button.value)));
    else if (button.value) button.addEventListener("click", () => startMatch(/** @type {Match["game"]} */ (button.value), button.id === "against-bot"));
  }
}
