// What the player may do, and how to tell them when they may not.

const RISING = ["viewer", "painter", "editor", "host"];

const ABILITIES = new Map([
  ["viewer", "can watch and chat"],
  ["painter", "can draw, and nothing more"],
  ["editor", "can draw, and run or clear the board"],
  ["host", "is a host, who can also remove players and delete the board"],
]);

/**
 * @param {string} role
 * @param {string} needed
 */
export function includes(role, needed) {
  return RISING.indexOf(role) >= RISING.indexOf(needed);
}

/**
 * Follows "Whoever opens it".
 * @param {string} role
 */
export function abilities(role) {
  return ABILITIES.get(role) ?? `has the role ${role}`;
}

/**
 * Why a player with this role cannot do what needs a higher one.
 * @param {string} role
 * @param {Settings} settings
 */
export function whyNot(role, settings) {
  if (settings.guests_watch) return "You can only watch this board for now: a host has made every guest a viewer.";
  if (role === "painter") return "You can draw on this board, and nothing more. To run it, ask a host in the chat.";
  return "You can only watch this board. To draw, ask a host in the chat.";
}

/**
 * @param {string} role
 * @param {Settings} settings
 */
export function describeNewRole(role, settings) {
  if (role === "viewer") return whyNot(role, settings);
  if (role === "host") return "You are a host now.";
  return `You are ${role === "editor" ? "an" : "a"} ${role} now: you ${abilities(role)}.`;
}

/**
 * @param {LockedArea[]} locks
 * @param {You} you
 * @returns {Area[]} Those that the player may not change.
 */
export function closedAreas(locks, you) {
  const isOpen = (/** @type {LockedArea} */ { players, kind }) => players.includes(you.id) || (kind === "open_plot" && players.length === 0);
  return locks.filter((lock) => you.role !== "host" && !isOpen(lock)).flatMap(({ areas }) => areas);
}
