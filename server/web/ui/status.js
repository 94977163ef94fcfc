// The words around the board: the status line and the messages.

import { describeEnding } from "./endings.js";
import { capitalised, count, describe, find, write } from "./page.js";

const BRIEF_MS = 5000;
const MS_A_LETTER = 80;
const MAX_WARNINGS = 4;

/** @type {Map<string, number>} */
const timers = new Map();
/** @type {Map<string, { until: number, holds: () => boolean }>} */
const warnings = new Map();
/** @type {string | null} How things stood when the advice was first on screen. */
let advisedIn = null;

/** @param {string} text */
function timeToRead(text) {
  return Math.max(BRIEF_MS, text.length * MS_A_LETTER);
}

/**
 * @param {string} selector
 * @param {string} text Nothing hides the message.
 */
function show(selector, text) {
  write(selector, capitalised(text)).hidden = !text;
}

/**
 * Shows a message for long enough to read it.
 * @param {string} selector
 * @param {string} text
 */
export function showBriefly(selector, text) {
  show(selector, text);
  clearTimeout(timers.get(selector));
  timers.set(selector, setTimeout(() => show(selector, ""), timeToRead(text)));
}

/**
 * @param {string} selector
 * @param {string} text
 */
export function showUntilReplaced(selector, text) {
  clearTimeout(timers.get(selector));
  show(selector, text);
}

/** @param {string} text */
export function toast(text) {
  showBriefly("#toast", text);
}

/**
 * Says how things stand. It goes when they change.
 * @param {string} text
 */
export function advise(text) {
  advisedIn = null;
  showBriefly("#advice", text);
}

/**
 * Each warning has a line of its own, so that nothing pushes it away before it is read.
 * @param {string} text
 * @param {() => boolean} holds Whether it is still true.
 */
export function warn(text, holds = () => true) {
  if (!warnings.has(text)) warnings.set(text, { until: performance.now() + timeToRead([...warnings.keys(), text].join()), holds });
  showWarnings();
}

function showWarnings() {
  const now = performance.now();
  for (const [text, { until, holds }] of warnings) if (until <= now || !holds() || warnings.size > MAX_WARNINGS) warnings.delete(text);
  show("#warning", [...warnings.keys()].map(capitalised).join("\n"));
  clearTimeout(timers.get("#warning"));
  if (warnings.size > 0) timers.set("#warning", setTimeout(showWarnings, Math.min(...[...warnings.values()].map(({ until }) => until)) - now));
}

export function forgetWarnings() {
  warnings.clear();
}

/**
 * Takes away what is no longer true.
 * @param {string} situation All that advice may depend on.
 */
export function review(situation) {
  if ((advisedIn ??= situation) !== situation) show("#advice", "");
  showWarnings();
}

/**
 * Tells of a failure, where the player is looking.
 * @param {unknown} error
 */
export function complain(error) {
  const text = capitalised(error instanceof Error ? error.message : String(error));
  const line = [...document.querySelectorAll("dialog[open] .problem")].at(-1);
  if (line) line.textContent = text;
  else advise(text);
}

/**
 * Shows a message that has buttons. Any of them closes it.
 * @param {string} selector
 * @param {string} text
 * @param {(() => unknown)[]} actions One for each button.
 */
export function offer(selector, text, actions, duration = Infinity) {
  const message = find(selector, HTMLElement);
  write("span", text, message);
  message.hidden = false;
  message.querySelectorAll("button").forEach((button, index) => {
    button.onclick = () => {
      withdraw(selector);
      actions[index]();
    };
  });
  clearTimeout(timers.get(selector));
  if (duration < Infinity) timers.set(selector, setTimeout(() => withdraw(selector), duration));
}

/** @param {string} selector */
export function withdraw(selector) {
  find(selector, HTMLElement).hidden = true;
}

/**
 * @param {import("../net/connection.js").Connection["state"]} state
 * @param {You | null} you
 * @param {string} trouble What is wrong, unless it is live.
 * @param {number} drafts
 */
export function showConnection(state, you, trouble, drafts) {
  const live = you?.role === "viewer" ? "Viewer" : "Connected";
  const labels = { connecting: "Connecting…", live, stalled: "No answer", reconnecting: "Reconnecting…", over: "Not connected" };
  write("#connection", labels[state]).classList.toggle("live", state === "live");
  const fate = state === "over" ? "could not be sent" : "kept, to send when it is back";
  show("#trouble", state === "live" ? "" : `${trouble}${drafts > 0 ? ` ${count(drafts, "draft")} ${fate}.` : ""}`);
}

/**
 * @param {Ended | null} ended
 * @param {Settings} settings
 */
export function showEnding(ended, settings) {
  show("#ending", ended ? describeEnding(ended, settings) : "");
}

/**
 * @param {Settings} settings
 * @param {Settings} shown Those of the moment on screen.
 * @param {Stepping | null} stepping The long step under way. Meanwhile the board neither runs nor is paused.
 */
export function showRun(settings, shown, stepping) {
  const speed = settings.speed === "max" ? "full speed" : `${settings.speed.toLocaleString("en")}/s`;
  const state = settings.running ? `running at ${speed}` : "paused";
  write("#settings", `${describe(shown)} · ${stepping ? "stepping" : state}`);
  write("#run", settings.running || stepping ? "Pause" : "Run");
  find("#guests-watch", HTMLElement).hidden = !settings.guests_watch;
  find("#stepping", HTMLElement).hidden = !stepping;
  if (!stepping) return;
  const { name, done, total } = stepping;
  write("#stepping span", `${name || "A script"} is stepping: ${done.toLocaleString("en")} of ${count(total, "generation")}`);
  find("#stepping progress", HTMLProgressElement).value = done / total;
}

/** @param {import("../net/replica.js").Replica | null} replica Nothing until the board has come. */
export function showCounts(replica) {
  write("#generation", replica ? `Generation ${replica.generation.toLocaleString("en")}` : "Loading…");
  write("#population", replica ? `${replica.isPopulationExact ? "" : "over "}${count(replica.population, "cell")}` : "");
}

/** @param {Point | null} cell */
export function showPlace(cell) {
  write("#place", cell ? `x ${cell.x.toLocaleString("en")}\ny ${cell.y.toLocaleString("en")}` : "").hidden = !cell;
}
