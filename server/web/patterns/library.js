// The dialog of the pattern library. The server searches it.

import { call } from "../net/http.js";
import { boundsOf, cellsOf } from "../tools/rle.js";
import { closeDialog, openDialog } from "../ui/controls.js";
import { contextOf, count, find, write } from "../ui/page.js";
import { complain } from "../ui/status.js";

/** In cells. It keeps a block from filling its picture. */
const MIN_PICTURE_SIDE = 9;

/** @typedef {{ cells: number, side: number } | null} Means What a player in a match can afford. */

export class Library {
  #list = find("#library", HTMLElement);
  #field = find("#search", HTMLInputElement);
  /** @type {Map<string, { item: HTMLElement, cells: Cell[] }>} By name. */
  #known = new Map();
  /** @type {Map<string, Promise<{ patterns: LibraryEntry[] }>>} By what was typed. */
  #searches = new Map();
  /** @type {Means} */
  #means = null;
  #onPick;

  /** @param {(entry: LibraryEntry) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    this.#field.addEventListener("input", () => this.#search());
    this.#field.addEventListener("keydown", async (event) => {
      if (event.key !== "Enter" || !this.#field.value.trim()) return;
      event.preventDefault();
      if (await this.#search()) this.#list.querySelector("button")?.click();
    });
  }

  /** @param {Means} means */
  open(means) {
    this.#means = means;
    write("#patterns-title", means ? `Patterns for your ${count(means.cells, "cell")}` : "Patterns");
    openDialog("#patterns");
    this.#field.select();
    this.#search();
  }

  /** Returns whether the list now shows what is typed. */
  async #search() {
    const typed = this.#field.value.trim();
    const search = this.#searches.get(typed) ?? call(new URL(`../patterns?${new URLSearchParams({ search: typed })}`, location.href), null);
    // The whole library is kept, for when the connection is down.
    for (const earlier of this.#searches.keys()) if (earlier) this.#searches.delete(earlier);
    this.#searches.set(typed, search);
    /** @type {{ patterns: LibraryEntry[] } | void} */
    const found = await search.catch((/** @type {unknown} */ error) => {
      this.#searches.delete(typed);
      complain(error);
    });
    if (!found || typed !== this.#field.value.trim() || !find("#patterns", HTMLDialogElement).open) return false;
    const shown = found.patterns.map((entry) => this.#itemFor(entry)).filter(({ cells }) => this.#canAfford(cells));
    this.#list.replaceChildren(...shown.map(({ item }) => item));
    const lack = found.patterns.length > 0 ? "You cannot afford any pattern that matches." : `No pattern matches “${typed}”.`;
    write("#no-match", shown.length > 0 ? "" : lack);
    return true;
  }

  /** @param {Cell[]} cells */
  #canAfford(cells) {
    const { w, h } = boundsOf(cells);
    return !this.#means || (cells.length <= this.#means.cells && Math.max(w, h) <= this.#means.side);
  }

  /** @param {LibraryEntry} entry */
  #itemFor(entry) {
    const { name, kind, description, discoverer, pattern } = entry;
    const known = this.#known.get(name);
    if (known) return known;
    const [item, cells] = [find("li", HTMLElement, document.importNode(find("#library-entry", HTMLTemplateElement).content, true)), cellsOf(pattern)];
    write("b", name, item);
    write("small", discoverer ? `${kind} · ${discoverer}` : kind, item);
    paint(find("canvas", HTMLCanvasElement, item), cells);
    Object.assign(find("button", HTMLButtonElement, item), { title: description }).addEventListener("click", () => {
      closeDialog("#patterns");
      this.#onPick(entry);
    });
    this.#known.set(name, { item, cells });
    return { item, cells };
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
