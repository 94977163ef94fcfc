// Who is here, and what they are called.

import { button, count, find, onSubmit } from "../ui/page.js";
import { redraw } from "../view/redraw.js";
import { namedItem } from "./chat.js";

export class People {
  /** @type {Map<number, string>} Of those who are here, and of those who were. */
  #names = new Map();
  #shown = "";
  #session;
  #listener;

  /**
   * @param {import("../net/session.js").Session} session
   * @param {{ onFollow: (player: number) => void, onManage: (player: Player) => void }} listener
   */
  constructor(session, listener) {
    this.#session = session;
    this.#listener = listener;
    const field = find("#name", HTMLInputElement);
    session.on("you", ({ you }) => (field.value = you.name));
    session.on("players", ({ players, count }) => this.#show(players, count));
    onSubmit("#rename", async () => {
      const name = field.value.trim();
      if (await session.ask({ type: "rename", name })) session.connection.name.set(name);
    });
  }

  /** @param {number} player */
  nameOf(player) {
    return this.#names.get(player) ?? `player ${player}`;
  }

  /** @param {number[]} players Who may have left before this player came. */
  async learnNames(players) {
    if (players.every((player) => this.#names.has(player))) return;
    for (const { id, name } of await this.#session.allPlayers()) this.#names.set(id, name);
    redraw();
  }

  /**
   * @param {Player[]} players In a crowd, only some of them.
   * @param {number} total
   */
  #show(players, total) {
    for (const { id, name } of players) this.#names.set(id, name);
    Object.assign(find("#people-toggle", HTMLElement), { textContent: `Chat · ${total}`, title: `${count(total, "player")} here. Show them, and the chat` });
    // The list comes whenever anyone's cells change, and a button that is replaced loses its click.
    const shown = JSON.stringify([this.#session.you?.id, players.map(({ id, name, role }) => [id, name, role])]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    find("#players", HTMLElement).replaceChildren(...players.map((player) => {
      if (player.id === this.#session.you?.id) return playerItem(player, []);
      const follow = button("Follow", () => this.#listener.onFollow(player.id), `Follow ${player.name}`);
      return playerItem(player, [follow, manageButton(player, this.#listener.onManage)]);
    }));
  }
}

/**
 * @param {Player} player
 * @param {HTMLElement[]} buttons
 */
export function playerItem({ id, name, role, removed }, buttons) {
  const [line, standing] = [namedItem(id, name, " "), document.createElement("span")];
  standing.textContent = removed ? "removed" : role;
  standing.classList.toggle("badge", role === "host" && !removed);
  const words = document.createElement("div");
  words.append(...line.childNodes, standing);
  line.append(words, ...buttons);
  return line;
}

/**
 * @param {Player} player
 * @param {(player: Player) => void} manage
 */
export function manageButton(player, manage) {
  return Object.assign(button("⋯", () => manage(player), `Manage ${player.name}`), { className: "for-host" });
}
