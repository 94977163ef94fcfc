// The list of boards.

import { Refusal, call } from "./net/http.js";
import { takeToken } from "./net/identity.js";
import { listBoards } from "./net/listing.js";
import { bindForms } from "./ui/lobby-forms.js";
import { button, capitalised, contextOf, count, describe, desktopCommand, find, write } from "./ui/page.js";
import { DEAD, css, densityImage, themeOf } from "./view/colours.js";

const REFRESH_MS = 4000;
const LIMITED_ROLES = new Map([["viewer", "Viewer"], ["painter", "Painter"]]);
/** In blocks. It keeps a lone glider from filling its card. */
const MIN_PLANE_SIDE = 24;

const token = takeToken();
const list = find("#boards", HTMLElement);
/** @type {Map<string, HTMLElement>} */
let cards = new Map();
let hasListed = false;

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

/** @param {DeletedBoard & { keys: string }} board */
function deletedItem({ name, title, deleted_at, keys }) {
  const [item, route] = [document.createElement("li"), new URL(`boards/${name}/undelete?${new URLSearchParams({ deleted_at: String(deleted_at), keys })}`, location.href)];
  const bringBack = () => call(route, token.get(), { method: "POST" }).then(() => location.assign(`boards/${name}`), (error) => write("#deleted p", capitalised(error.message)));
  item.append(Object.assign(document.createElement("span"), { textContent: title ?? name, dir: "auto" }), button("Bring it back", bringBack));
  return item;
}

async function refresh() {
  const reply = await listBoards(token.get(), !hasListed);
  if (!hasListed) {
    find("#deleted ul", HTMLElement).replaceChildren(...reply.deleted.map(deletedItem));
    find("#deleted", HTMLElement).hidden = reply.deleted.length === 0;
  }
  hasListed = true;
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
    write("#problem", await refresh().catch((error) => {
      if (error instanceof Refusal && error.code === "forbidden") token.set(null);
      return error instanceof Refusal ? capitalised(error.message) : "The server does not answer. Trying again…";
    }));
  }
  setTimeout(keepFresh, REFRESH_MS);
}

write("#command", desktopCommand(location.origin + location.pathname));
bindForms(token);
keepFresh();
