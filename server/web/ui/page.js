// Small things that both pages need.

/**
 * The element that a selector finds, which must be of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Sets an element's text, leaving it alone if that is unchanged, so that a selection survives.
 * @param {string} selector
 * @param {string} text
 * @param {ParentNode} [within]
 */
export function write(selector, text, within = document) {
  const element = find(selector, HTMLElement, within);
  if (element.textContent !== text) element.textContent = text;
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/**
 * @param {number | bigint} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${Number(number) === 1 ? "" : "s"}`;
}

const EDGES = new Map([
  ["wrap", "wrapping"],
  ["wall", "walled"],
  ["shifted", "shifted torus"],
  ["klein", "Klein bottle"],
  ["cross", "cross-surface"],
  ["sphere", "sphere"],
]);
/** A MAP string has up to 89 characters. */
const LONGEST_RULE_SHOWN = 40;

/**
 * The directions in which a board has no end.
 * @param {Settings} settings
 */
export function endlessAxes({ edges, edge_pair }) {
  const isEndlessOneWay = edges === "tube" || edges === "strip";
  return {
    x: edges === "none" || (isEndlessOneWay && edge_pair === "horizontal"),
    y: edges === "none" || (isEndlessOneWay && edge_pair === "vertical"),
  };
}

/** @param {Settings} settings */
function describeShape(settings) {
  const { width, height, edges } = settings;
  const endless = endlessAxes(settings);
  if (endless.x && endless.y) return ["No edges"];
  if (endless.x || endless.y) return [`Endless ${edges}, ${endless.x ? `${height} high` : `${width} wide`}`];
  return [`${width}×${height}`, EDGES.get(edges) ?? `edges: ${edges}`];
}

/** @param {Settings} settings */
export function describe(settings) {
  const { rule, sparks = 0 } = settings;
  const shownRule = rule.length > LONGEST_RULE_SHOWN ? `${rule.slice(0, LONGEST_RULE_SHOWN - 1)}…` : rule;
  return [...describeShape(settings), shownRule, ...(sparks > 0 ? ["sparks"] : [])].join(" · ");
}

/**
 * The command that opens a link in the desktop app.
 * @param {string} link
 */
export function desktopCommand(link) {
  // The result is pasted into a shell, so nothing in a link may end the quotes or expand inside them.
  const encode = (/** @type {string} */ c) => `%${c.charCodeAt(0).toString(16)}`;
  return `lifeboard "${link.replace(/["`$!\\]/g, encode)}"`;
}

/**
 * @param {string} selector
 * @param {() => unknown} act
 */
export function onClick(selector, act) {
  find(selector, HTMLButtonElement).addEventListener("click", act);
}

/**
 * @param {string} selector
 * @param {() => unknown} act
 */
export function onSubmit(selector, act) {
  find(selector, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {string} [meaning] For a screen reader, where the label is not enough.
 */
export function button(label, act, meaning) {
  return Object.assign(document.createElement("button"), { textContent: label, onclick: act }, meaning && { ariaLabel: meaning });
}

/** @param {number} seconds */
export function duration(seconds) {
  /** @type {[number, string][]} */
  const units = [[86_400, "day"], [3600, "hour"], [60, "minute"]];
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "second"];
  return count(Math.max(Math.round(seconds / size), 0), unit);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
