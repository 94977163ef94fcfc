// The list of boards.

import { keysByPath, takeToken } from "./net/identity.js";
import { bindForms } from "./ui/lobby-forms.js";
import { contextOf, count, describe, desktopCommand, fetchJson, find, write } from "./ui/page.js";
import { DEAD, css, densityImage, themeOf } from "./view/colours.js";

const REFRESH_MS = 4000;
/** The server takes so many in one request. */
const KEYS_AT_ONCE = 100;
const LIMITED_ROLES = new Map([["viewer", "Viewer"], ["painter", "Painter"]]);
/** In blocks. It keeps a lone glider from filling its card. */
const MIN_PLANE_SIDE = 24;

const token = takeToken();
const list = find("#boards", HTMLElement);
/** @type {Map<string, HTMLElement>} */
let cards = new Map();

/** @param {BoardInfo} board */
function cardOf({ name, settings, players, thumbnail, damaged, stepping, role, admin, invited_as }) {
  const card = cards.get(name) ?? find("li", HTMLElement, document.importNode(find("#card", HTMLTemplateElement).content, true));
  const secret = (admin || invited_as) && token.get();
  const query = secret ? `?${new URLSearchParams({ token: secret })}` : "";
  find("a", HTMLAnchorElement, card).href = `boards/${encodeURIComponent(name)}${query}`;
  write("h2", settings.title ?? name, card);
  const state = settings.running ? "Running" : "Paused";
  const activity = [stepping ? "Stepping" : state, players > 0 ? count(players, "player") : "nobody here"];
  write(".activity", damaged ? "Damaged" : activity.join(" · "), card).classList.toggle("running", settings.running || Boolean(stepping));
  const marks = [LIMITED_ROLES.get(role), settings.access === "private" && "Private"];
  write(".rights", marks.filter(Boolean).join(" · "), card);
  write(".settings", describe(settings), card);
  paint(find("canvas", HTMLCanvasElement, card), thumbnail, settings);
  return card;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Overview | undefined} thumbnail
 * @param {Settings} settings
 */
function paint(canvas, thumbnail, settings) {
  const [context, theme] = [contextOf(canvas), themeOf(settings)];
  const image = thumbnail ? densityImage(thumbnail, theme) : new ImageData(1, 1);
  // A plane's thumbnail ends where its cells do. Space all round keeps that from looking like an edge.
  const side = Math.max(Math.ceil(1.2 * Math.max(image.width, image.height)), MIN_PLANE_SIDE);
  [canvas.width, canvas.height] = ["none", "tube", "strip"].includes(settings.edges) ? [side, side] : [image.width, image.height];
  context.putImageData(image, Math.floor((canvas.width - image.width) / 2), Math.floor((canvas.height - image.height) / 2));
  context.globalCompositeOperation = "destination-over";
  context.fillStyle = css(theme.inks[DEAD]);
  context.fillRect(0, 0, canvas.width, canvas.height);
}

async function refresh() {
  const route = new URL("boards?thumbnails=true", location.href);
  const keys = [...keysByPath()].filter(([path]) => path.startsWith(`${route.pathname}/`)).map(([, key]) => key);
  route.searchParams.set("keys", keys.slice(0, KEYS_AT_ONCE).join());
  const response = await fetchJson(route, token.get());
  /** @type {{ boards: BoardInfo[], guest?: boolean, message?: string }} */
  const reply = await response.json();
  if (!response.ok) {
    if (response.status === 403) token.set(null);
    return reply.message ?? "The server refused to list its boards.";
  }
  find("#making", HTMLElement).hidden = Boolean(reply.guest);
  reply.boards.sort((a, b) => Number(b.name === "main") - Number(a.name === "main"));
  cards = new Map(reply.boards.map((board) => [board.name, cardOf(board)]));
  // Replacing cards that have not moved would take the keyboard's focus away.
  const wanted = [...cards.values()];
  if (wanted.length !== list.children.length || wanted.some((card, index) => card !== list.children[index])) {
    list.replaceChildren(...wanted);
  }
  return cards.size > 0 ? "" : "No board here is open to you. Ask a host for an invitation link.";
}

async function keepFresh() {
  if (!document.hidden || cards.size === 0) {
    write("#problem", await refresh().catch(() => "The server does not answer. Trying again…"));
  }
  setTimeout(keepFresh, REFRESH_MS);
}

write("#command", desktopCommand(location.origin + location.pathname));
bindForms(token);
keepFresh();
