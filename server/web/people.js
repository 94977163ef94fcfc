// The panel of players and chat. What players write only ever becomes text nodes.

import { MIDNIGHT, css, inkOf } from "./colours.js";
import { count, find } from "./page.js";

const MAX_LINES = 200;

export class People {
  #panel = find("#people", HTMLElement);
  #toggle = find("#people-toggle", HTMLButtonElement);
  #chat = find("#chat", HTMLElement);
  /** @type {Map<number, string>} The names of those who are here. */
  names = new Map();

  /** @param {{ onRename: (name: string) => void, onSay: (text: string) => Promise<unknown> }} listener */
  constructor({ onRename, onSay }) {
    const line = find("#line", HTMLInputElement);
    this.#toggle.addEventListener("click", () => {
      this.#panel.hidden = !this.#panel.hidden;
      this.#toggle.ariaExpanded = String(!this.#panel.hidden);
      this.#toggle.classList.remove("unread");
      this.#chat.scrollTop = this.#chat.scrollHeight;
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

  /** The server repeats the latest chat to a new connection. */
  forgetChat() {
    this.#chat.replaceChildren();
  }

  /**
   * @param {Player[]} players
   * @param {number} total
   */
  showPlayers(players, total) {
    this.names = new Map(players.map(({ id, name }) => [id, name]));
    this.#toggle.textContent = `Chat · ${total}`;
    this.#toggle.title = `${count(total, "player")} here. Show them, and the chat`;
    find("#players", HTMLElement).replaceChildren(...players.map(({ id, name, role }) => item(id, name, ` ${role}`)));
  }

  /**
   * @param {Remark} remark
   * @param {boolean} isChat
   */
  addLine({ player, name, text }, isChat) {
    const line = item(player, name, isChat ? `: ${text}` : ` ${text}`);
    line.classList.toggle("activity", !isChat);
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
