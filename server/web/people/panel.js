// The panel beside the board, which has the players, and under them the chat or a host's controls.

import { find, onClick } from "../ui/page.js";

/** As in board.css. */
const SMALL_SCREEN = matchMedia("(max-width: 759.9px)");

export class Panel {
  #element = find("#people", HTMLElement);
  #session;
  /** @type {"talk" | "lead"} */
  part = "talk";

  /** @param {import("../net/session.js").Session} session */
  constructor(session) {
    this.#session = session;
    onClick("#people-toggle", () => this.#show(!this.isOpen, this.part));
    onClick("#show-talk", () => this.#show(true, "talk"));
    onClick("#show-lead", () => this.#show(true, "lead"));
    session.on("new_role", () => !session.isHost && this.#show(this.isOpen, "talk"));
    session.on("moment", ({ hasCrossed }) => hasCrossed && this.makeWay());
  }

  get isOpen() {
    return !this.#element.hidden;
  }

  /** Whether it leaves only a strip of the board, which is for looking at. */
  get crowdsBoard() {
    return this.isOpen && SMALL_SCREEN.matches;
  }

  /** For when there is something to see on the board. Returns whether it was in the way. */
  makeWay() {
    const wasInTheWay = this.crowdsBoard;
    if (wasInTheWay) this.#show(false, this.part);
    return wasInTheWay;
  }

  /**
   * @param {boolean} isOpen
   * @param {Panel["part"]} part
   */
  #show(isOpen, part) {
    this.#element.hidden = !isOpen;
    this.part = part;
    find("#people-toggle", HTMLElement).ariaExpanded = String(isOpen);
    for (const id of ["talk", "lead"]) {
      find(`#${id}`, HTMLElement).hidden = id !== part;
      find(`#show-${id}`, HTMLElement).ariaPressed = String(id === part);
    }
    this.#session.announce({ type: "panel", isOpen });
  }
}
