// Taking one player's edits out of the board, after a look at what that would leave.

import { Refusal } from "../net/http.js";
import { contextOf, count } from "../ui/page.js";
import { confirm } from "../ui/question.js";
import { complain, showUntilReplaced, toast } from "../ui/status.js";
import { DEAD, css, densityImage, themeOf } from "../view/colours.js";

/**
 * @param {Parts["session"]} session
 * @param {Player} player
 */
export async function revert(session, { id, name }) {
  const replay = (/** @type {Command} */ command) => {
    showUntilReplaced("#working", `Replaying the board without ${name}…`);
    return session.connection.ask(command).finally(() => showUntilReplaced("#working", ""));
  };
  try {
    // It cannot reach across a cut in the history.
    const since = (await session.connection.ask({ type: "timeline" })).timeline?.spans.at(-1)?.[0] ?? 0;
    const command = /** @type {const} */ ({ type: "revert", player: id, since, settings: true });
    const { preview } = await replay({ ...command, preview: true });
    if (!preview?.edits) return toast(`${name} has made no edits that are still kept.`);
    const pictures = [picture(preview.before, "Now", preview.settings), picture(preview.after, "Afterwards", preview.settings)];
    const detail = `The board is replayed without ${count(preview.edits, "edit")} of theirs. You can undo that.`;
    if (await confirm(`Revert ${name}?`, detail, "Revert", pictures)) await replay(command);
  } catch (error) {
    if (!(error instanceof Refusal) || error.rewindTo === undefined) return complain(error);
    const detail = "That is too much to replay. The board can go back to before their first edit, and everyone's later work goes too.";
    if (await confirm(`Rewind to before ${name}?`, detail, "Rewind")) await session.ask({ type: "rewind", seq: error.rewindTo });
  }
}

/**
 * @param {Overview} overview
 * @param {string} caption
 * @param {Settings} settings
 */
function picture(overview, caption, settings) {
  const [figure, canvas, theme] = [document.createElement("figure"), document.createElement("canvas"), themeOf(settings)];
  Object.assign(canvas, { width: overview.columns || 1, height: overview.rows || 1 });
  canvas.style.background = css(theme.inks[DEAD]);
  if (overview.columns && overview.rows) contextOf(canvas).putImageData(densityImage(overview, theme), 0, 0);
  figure.append(canvas, Object.assign(document.createElement("figcaption"), { textContent: caption }));
  return figure;
}
