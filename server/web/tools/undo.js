// Undo and redo, which can take seconds on a large board. Each press is one.

import { count, onClick } from "../ui/page.js";
import { advise, showBriefly, showUntilReplaced } from "../ui/status.js";

const WORDS = { undo: ["Undoing…", "Took back"], redo: ["Redoing…", "Redid"] };

/**
 * @param {Parts["session"]} session
 * @param {Parts["drafts"]} drafts
 * @param {Parts["play"]} play
 */
export function bindUndo({ connection }, drafts, play) {
  let presses = 0;

  /** @param {"undo" | "redo"} type */
  async function run(type) {
    if (connection.isLive && drafts.isHeld) return advise("Send or discard your drafts first.");
    const press = ++presses;
    if (!connection.isLive) {
      return type === "undo" && drafts.takeBackUnsent() ? showBriefly("#undone", "Took back your last draft.") : advise("There is no connection, so that was not done.");
    }
    showUntilReplaced("#undone", WORDS[type][0]);
    const outcome = await drafts.send({ type }).then((ack) => describe(type, ack?.undone), (/** @type {Error} */ error) => error.message);
    if (press === presses) showBriefly("#undone", outcome);
  }

  onClick("#undo", () => (play.isEntering ? play.entry.undo() : run("undo")));
  onClick("#redo", () => run("redo"));
}

/**
 * @param {"undo" | "redo"} type
 * @param {Ack["undone"]} undone
 */
function describe(type, undone) {
  if (!undone) return "";
  const [{ restored, total }, done] = [undone, WORDS[type][1]];
  if (restored < total) return `${done} ${restored.toLocaleString("en")} of ${count(total, "cell")}. The others have changed since.`;
  return total > 0 ? `${done} ${count(total, "cell")}.` : `${done} your change.`;
}
