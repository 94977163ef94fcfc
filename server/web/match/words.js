// A match, in words. They are the desktop app's.

import { capitalised, count } from "../ui/page.js";

/**
 * @param {Match} match
 * @param {number} me
 */
export function titleOf({ game, round, rules: { rounds = 1 }, winners, players }, me) {
  if (!winners) return rounds > 1 ? `Duel: round ${round} of ${rounds}` : capitalised(game);
  const names = players.filter(({ player }) => winners.includes(player)).map(({ name }) => name);
  if (names.length > 1) return `A tie: ${names.join(", ")}`;
  return winners.includes(me) ? "You win!" : `${names.at(0) ?? "Nobody"} wins`;
}

/** @param {Match} match */
function goalOf({ game, rules: { generations = 0 } }) {
  if (game === "contest") return `Each entry runs alone, for up to ${count(generations, "generation")}. The longest life wins.`;
  return game === "duel" ? "Whoever has most living cells after the last round wins." : "Hold as many living cells as you can.";
}

/**
 * What the player should do now.
 * @param {Match} match
 * @param {Contestant | undefined} own
 * @param {boolean} canJoin
 */
export function adviceFor(match, own, canJoin) {
  const { game, phase, rules } = match;
  const [cells, goal] = [count(rules.cells ?? 0, "cell"), goalOf(match)];
  if (phase === "over") return game === "contest" ? "Tap a name to watch that entry." : "";
  if (!own) return `${canJoin ? "Press Join to play." : "You are watching."} ${goal}`;
  if (game === "territory") return `You earn cells as the board runs, up to ${cells}. Draw anywhere, or pick a pattern. ${goal}`;
  if (phase === "running") return game === "contest" ? "Each entry is being run." : `The entries run for ${count(rules.generations ?? 0, "generation")}.`;
  if (match.count < 2) return "Share the link with a friend, or add a bot. You can draw in your plot meanwhile.";
  return own.ready ? "Waiting for the others. You can still change your entry." : `Draw up to ${cells} in your plot, in secret, then press Ready. ${goal}`;
}

/**
 * What a replay comes to, if it is of one entry.
 * @param {Replay} replay
 * @param {string} game
 */
export function verdictOn({ score, outlives }, game) {
  if (score === undefined) return "";
  if (game !== "contest") return `You would have ${count(score, "cell")}, if nobody else drew any.`;
  return `It ${outlives ? "outlives the limit of" : "lives for"} ${count(score, "generation")}.`;
}
