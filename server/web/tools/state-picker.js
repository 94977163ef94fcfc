// The state that the player paints, where the rule has more than two.

import { find } from "../ui/page.js";
import { css, themeOf } from "../view/colours.js";

const WIREWORLD = ["Electron head", "Electron tail", "Wire"];

export class StatePicker {
  #box = find("#states", HTMLElement);
  #list = find("#state", HTMLSelectElement);
  #rule = "";
  /** @type {number[]} */
  #colours = [];

  /** @param {Parts["session"]} session */
  constructor(session) {
    this.#list.addEventListener("change", () => this.#showSwatch());
    session.on("settings", ({ settings }) => this.#adopt(settings));
  }

  get chosen() {
    return Number(this.#list.value) || 1;
  }

  /** @param {Settings} settings */
  #adopt(settings) {
    this.#colours = themeOf(settings).states ?? [];
    const rule = settings.rule_table?.id ?? settings.rule;
    if (rule !== this.#rule) {
      this.#rule = rule;
      const names = this.#colours.slice(1).map((_, index) => nameOf(index + 1, settings));
      // A circuit is drawn wire first.
      this.#list.replaceChildren(...names.map((name, index) => new Option(name ? `${index + 1}: ${name}` : `State ${index + 1}`, String(index + 1), false, name === "Wire")));
    }
    this.#showSwatch();
  }

  /** @param {boolean} isPainting */
  show(isPainting) {
    this.#box.hidden = !isPainting || this.#colours.length === 0;
  }

  #showSwatch() {
    find("span", HTMLElement, this.#box).style.background = css(this.#colours[this.chosen] ?? 0);
  }
}

/**
 * It is empty where a rule table gives none.
 * @param {number} state
 * @param {Settings} settings
 */
function nameOf(state, { rule, rule_table }) {
  if (rule_table) return rule_table.names[state];
  return rule === "WireWorld" ? WIREWORLD[state - 1] : state === 1 ? "Alive" : "Dying";
}

/**
 * @param {Cell[]} cells
 * @param {number} state
 * @returns {Cell[]}
 */
export function inState(cells, state) {
  return state === 1 ? cells : cells.map(([x, y]) => [x, y, state]);
}
