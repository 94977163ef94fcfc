// The pattern library, and pasted pattern text. Either puts a stamp in the player's hand.

import { call, contextOf, find, write } from "./page.js";
import { boundsOf } from "./rle.js";
import { Stamp } from "./stamp.js";
import { warn } from "./status.js";

const ROUTE = new URL("../patterns", location.href);
/** In cells. It keeps a block from filling its picture. */
const MIN_PICTURE_SIDE = 9;

export class Patterns {
  #dialog = find("#patterns", HTMLDialogElement);
  #list = find("#library", HTMLElement);
  #search = find("#search", HTMLInputElement);
  #onPick;

  /** @param {(stamp: Stamp, madeFor: string) => void} onPick With the rule that it was made for. */
  constructor(onPick) {
    this.#onPick = onPick;
    const text = find("#pattern-text", HTMLTextAreaElement);
    this.#search.addEventListener("input", () => this.#filter());
    find("#use-text", HTMLButtonElement).addEventListener("click", () => this.#read(text.value));
    document.addEventListener("paste", ({ target, clipboardData }) => {
      const isInField = target instanceof Element && target.closest("input, textarea");
      if (!isInField && clipboardData) this.#read(clipboardData.getData("text"));
    });
  }

  async open() {
    write("#pattern-problem", "");
    if (!this.#dialog.open) this.#dialog.showModal();
    if (this.#list.children.length > 0) return;
    /** @type {{ patterns: LibraryEntry[] } | void} */
    const library = await call(ROUTE, null).catch((error) => this.#complain(error.message));
    this.#list.replaceChildren(...(library?.patterns ?? []).map((entry) => this.#item(entry)));
    this.#filter();
  }

  #filter() {
    const wanted = this.#search.value.trim().toLowerCase();
    for (const item of this.#list.querySelectorAll("li")) item.hidden = !item.textContent?.toLowerCase().includes(wanted);
  }

  /** @param {LibraryEntry} entry */
  #item({ name, kind, description, discoverer, pattern }) {
    const item = document.importNode(find("#library-entry", HTMLTemplateElement).content, true);
    write("b", name, item);
    write("small", discoverer ? `${kind} · ${discoverer}` : kind, item);
    paint(find("canvas", HTMLCanvasElement, item), new Stamp(name, pattern).cells);
    const button = Object.assign(find("button", HTMLButtonElement, item), { title: description });
    button.addEventListener("click", () => this.#pick(new Stamp(name, pattern), "B3/S23"));
    return item;
  }

  /** @param {string} text */
  async #read(text) {
    /** @type {{ pattern: string, rule: string, warnings: string[], name?: string } | void} */
    const read = await call(ROUTE, null, { method: "POST", body: text }).catch((error) => this.#complain(error.message));
    if (!read) return;
    const stamp = new Stamp(read.name?.slice(0, 40) || "Pasted pattern", read.pattern);
    if (stamp.cells.length === 0) return this.#complain("That pattern has no live cells.");
    if (read.warnings.length > 0) warn(read.warnings.join(" "));
    this.#pick(stamp, read.rule);
  }

  /**
   * @param {Stamp} stamp
   * @param {string} rule
   */
  #pick(stamp, rule) {
    this.#dialog.close();
    this.#onPick(stamp, rule);
  }

  /** @param {string} message */
  #complain(message) {
    if (this.#dialog.open) write("#pattern-problem", message);
    else warn(`That cannot be pasted. ${message}`);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Cell[]} cells
 */
function paint(canvas, cells) {
  const [{ x, y, w, h }, context] = [boundsOf(cells), contextOf(canvas)];
  const side = (canvas.width = canvas.height = Math.max(w, h, MIN_PICTURE_SIDE));
  context.fillStyle = getComputedStyle(document.body).getPropertyValue("--accent");
  context.translate(Math.floor((side - w) / 2) - x, Math.floor((side - h) / 2) - y);
  for (const cell of cells) context.fillRect(cell[0], cell[1], 1, 1);
}
