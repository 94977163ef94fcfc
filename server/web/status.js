// The words around the board: the status line and the messages.

import { count, describe, find, write } from "./page.js";

const TOAST_MS = 5000;

let toastTimer = 0;

/**
 * @param {string} selector
 * @param {string} text Nothing hides the message.
 */
function show(selector, text) {
  write(selector, text.charAt(0).toUpperCase() + text.slice(1)).hidden = !text;
}

/** @param {string} text */
export function toast(text) {
  show("#toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show("#toast", ""), TOAST_MS);
}

/**
 * @param {string} message
 * @param {boolean} isFinal
 */
export function showTrouble(message, isFinal) {
  show("#trouble", message);
  write("#connection", isFinal ? "Not connected" : "Reconnecting…").classList.remove("live");
}

/** @param {You} you */
export function showConnected(you) {
  show("#trouble", "");
  write("#connection", you.role === "viewer" ? "Watching" : "Connected").classList.add("live");
}

/** @param {Ended | null} ended */
export function showEnding(ended) {
  const titles = new Map([["extinct", "Entropy"], ["still", "No moving cells"]]);
  const title = ended && (titles.get(ended.outcome) ?? `Frozen evolution, with period ${ended.period},`);
  show("#ending", ended ? `${title} after ${count(ended.lifespan, "generation")}` : "");
}

/**
 * @param {Settings} settings
 * @param {Stepping | null} stepping The long step under way. Meanwhile the board neither runs nor is paused.
 */
export function showRun(settings, stepping) {
  const speed = settings.speed === "max" ? "full speed" : `${settings.speed}/s`;
  const state = settings.running ? `running at ${speed}` : "paused";
  write("#settings", `${describe(settings)} · ${stepping ? "stepping" : state}`);
  write("#run", settings.running || stepping ? "Pause" : "Run");
  find("#stepping", HTMLElement).hidden = !stepping;
  if (!stepping) return;
  const { name, done, total } = stepping;
  write("#stepping span", `${name || "A script"} is stepping: ${done.toLocaleString("en")} of ${count(total, "generation")}`);
  find("#stepping progress", HTMLProgressElement).value = done / total;
}

/** @param {import("./replica.js").Replica} replica */
export function showCounts({ generation, population }) {
  write("#counts", `Generation ${generation.toLocaleString("en")} · ${count(population, "cell")}`);
}
