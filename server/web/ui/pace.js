// Running, pausing, stepping and the speed.

import { find, onClick } from "./page.js";

const SPEEDS = [1, 2, 5, 10, 30, 60, 300, 1000, "max"];

/** @param {import("../net/session.js").Session} session */
export function bindPace(session) {
  /** @type {Command[]} Those on their way. A press goes by the last of them, since the settings do not show it yet. */
  const unanswered = [];
  const send = async (/** @type {Command} */ command) => {
    unanswered.push(command);
    await session.ask(command);
    unanswered.shift();
  };
  const runs = () => (unanswered.length > 0 ? unanswered.at(-1)?.type === "resume" : session.settings?.running);
  onClick("#run", () => send({ type: runs() || (session.stepping && unanswered.at(-1)?.type !== "pause") ? "pause" : "resume" }));
  onClick("#step", () => send({ type: "step" }));

  const list = find("#speed", HTMLSelectElement);
  /** @type {Settings["speed"] | undefined} */
  let shown;
  session.on("settings", ({ settings: { speed } }) => speed !== shown && showSpeed(list, (shown = speed)));
  list.addEventListener("change", async () => {
    const speed = list.value === "max" ? "max" : Number(list.value);
    if (!(await session.ask({ type: "configure", speed })) && shown) showSpeed(list, shown);
  });
}

/**
 * @param {HTMLSelectElement} list
 * @param {Settings["speed"]} current
 */
function showSpeed(list, current) {
  const speeds = [...new Set([...SPEEDS, current])].sort((a, b) => (Number(a) || Infinity) - (Number(b) || Infinity));
  const label = (/** @type {number | string} */ speed) => (speed === "max" ? "Full speed" : `${speed.toLocaleString("en")} a second`);
  list.replaceChildren(...speeds.map((speed) => new Option(label(speed), String(speed), false, speed === current)));
}
