// The words around the board: the status line and the messages.

import { count, describe, write } from "./page.js";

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

/** @param {Settings} settings */
export function showSettings(settings) {
  const speed = settings.speed === "max" ? "full speed" : `${settings.speed}/s`;
  write("#settings", `${describe(settings)} · ${settings.running ? `running at ${speed}` : "paused"}`);
  write("#run", settings.running ? "Pause" : "Run");
}

/** @param {import("./replica.js").Replica} replica */
export function showCounts({ generation, population }) {
  write("#counts", `Generation ${generation.toLocaleString("en")} · ${count(population, "cell")}`);
}
