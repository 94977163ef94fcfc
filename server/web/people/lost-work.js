// The offer to put back what other players have removed.

import { offer, warn, withdraw } from "../ui/status.js";

/** One click puts back what so many of the latest edits took. */
const MAX_EDITS = 256;

/**
 * @param {Parts["session"]} session
 * @param {Parts["moments"]} moments
 * @param {Parts["rights"]} rights
 * @param {Parts["play"]} play
 */
export function bindLostWork(session, moments, rights, play) {
  /** @type {number[]} */
  let edits = [];
  /** @type {(text: string) => void} */
  const show = (text) => offer("#lost", text, [() => putBack(text), () => (edits = [])]);

  /** @param {string} text */
  async function putBack(text) {
    moments.leave();
    if (!session.connection.isLive || !rights.may("painter")) {
      rights.explain();
      return show(text);
    }
    const acks = await Promise.all(edits.splice(0).map((seq) => session.ask({ type: "reclaim", seq })));
    if (acks.some((ack) => ack?.undone && ack.undone.restored < ack.undone.total)) {
      warn("Some of your work is not back: its place is locked, taken or beyond the edge.");
    }
  }

  session.on("connection", () => session.connection.state === "over" && withdraw("#lost"));
  session.on("activity", ({ name, loss, mended }) => {
    edits = edits.filter((seq) => seq !== mended);
    if (edits.length === 0) withdraw("#lost");
    if (play.match || !loss?.players.includes(session.you?.id ?? 0)) return;
    edits = [...edits, loss.seq].slice(-MAX_EDITS);
    show(`${name} removed some of your work.`);
  });
}
