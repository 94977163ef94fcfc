// The panel of players and chat. What players write only ever becomes text nodes.

import { MIDNIGHT, css, inkOf } from "./colours.js";
import { count, find } from "./page.js";

const MAX_LINES = 200;

export class People {
  #panel = find("#people", HTMLElement);
  #toggle = find("#people-toggle", HTMLButtonElement);
  #chat = find("#chat", HTMLElement);
  /** @type {Map<number, string>} Of those who are here, and of those who were. */
  #names = new Map();
  /** @type {Set<number>} In a crowd, only some of them. */
  here = new Set();
  #shownPlayers = "";
  #lastActivity = "";
  #onFollow;

  /**
   * @param {object} listener
   * @param {(name: string) => void} listener.onRename
   * @param {(text: string) => Promise<unknown>} listener.onSay
   * @param {(player: number) => void} listener.onFollow
   * @param {() => void} listener.onOpen
   */
  constructor({ onRename, onSay, onFollow, onOpen }) {
    this.#onFollow = onFollow;
    const line = find("#line", HTMLInputElement);
    this.#toggle.addEventListener("click", () => {
      this.#panel.hidden = !this.#panel.hidden;
      this.#toggle.ariaExpanded = String(!this.#panel.hidden);
      this.#toggle.classList.remove("unread");
      this.#chat.scrollTop = this.#chat.scrollHeight;
      if (this.isOpen) onOpen();
    });
    find("#rename", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      onRename(find("#name", HTMLInputElement).value.trim());
    });
    find("#say", HTMLFormElement).addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = line.value;
      line.value = "";
      if (!(await onSay(text))) line.value ||= text;
    });
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  /** @param {number} player */
  nameOf(player) {
    return this.#names.get(player) ?? `player ${player}`;
  }

  /** @param {number} player */
  knows(player) {
    return this.#names.has(player);
  }

  /** @param {Player[]} players */
  learnNames(players) {
    for (const { id, name } of players) this.#names.set(id, name);
  }

  /** The server repeats the latest chat to a new connection. */
  forgetChat() {
    this.#chat.replaceChildren();
    this.#lastActivity = "";
  }

  /**
   * @param {Player[]} players
   * @param {number} total
   * @param {number | undefined} me
   */
  showPlayers(players, total, me) {
    this.learnNames(players);
    this.here = new Set(players.map(({ id }) => id));
    this.#toggle.textContent = `Chat · ${total}`;
    this.#toggle.title = `${count(total, "player")} here. Show them, and the chat`;
    // The list comes whenever anyone's cells change, and a button that is replaced loses its click.
    const shown = JSON.stringify(players.map(({ id, name, role }) => [id, name, role]));
    if (shown === this.#shownPlayers) return;
    this.#shownPlayers = shown;
    find("#players", HTMLElement).replaceChildren(...players.map((player) => this.#playerItem(player, player.id === me)));
  }

  /**
   * @param {Player} player
   * @param {boolean} isMe
   */
  #playerItem({ id, name, role }, isMe) {
    const [line, standing] = [item(id, name, " "), document.createElement("span")];
    standing.textContent = role;
    standing.classList.toggle("badge", role === "host");
    line.append(standing);
    if (isMe) return line;
    const follow = Object.assign(document.createElement("button"), { textContent: "Follow", ariaLabel: `Follow ${name}` });
    follow.addEventListener("click", () => this.#onFollow(id));
    line.append(follow);
    return line;
  }

  /**
   * @param {Remark} remark
   * @param {boolean} isChat
   */
  addLine({ player, name, text, host }, isChat) {
    // A held key or a dragged eraser would fill the log with one line.
    const activity = isChat ? "" : `${player} ${text}`;
    if (activity && activity === this.#lastActivity) return;
    this.#lastActivity = activity;
    const line = item(player, name, isChat ? `: ${text}` : ` ${text}`);
    line.classList.toggle("activity", !isChat);
    line.classList.toggle("by-host", host === true);
    const wasAtEnd = this.#chat.scrollHeight - this.#chat.scrollTop < this.#chat.clientHeight + 30;
    this.#chat.append(line);
    if (this.#chat.children.length > MAX_LINES) this.#chat.firstElementChild?.remove();
    if (wasAtEnd) this.#chat.scrollTop = this.#chat.scrollHeight;
    if (isChat && this.#panel.hidden) this.#toggle.classList.add("unread");
  }
}

/**
 * @param {number} player
 * @param {string} name
 * @param {string} text
 */
function item(player, name, text) {
  const [line, label] = [document.createElement("li"), document.createElement("b")];
  label.textContent = name;
  label.style.color = css(MIDNIGHT.inks[inkOf(player)]);
  line.append(label, text);
  return line;
}
