// Pasted pattern text. The server reads it for the ghost, and the text itself is what lands.

import { call } from "../net/http.js";
import { Stamp } from "../tools/stamp.js";
import { closeDialog } from "../ui/controls.js";
import { find, onClick } from "../ui/page.js";
import { complain, showUntilReplaced, warn } from "../ui/status.js";
import { redraw } from "../view/redraw.js";

const MIDDLE_BUTTON = 1;
/** On Linux, the paste that a middle click brings comes within this of it. */
const MIDDLE_PASTE_MS = 100;

export class Pasting {
  /** @type {object | null} Stands for the paste that is being read. */
  #awaited = null;
  /** @type {object | null} */
  #latest = null;
  #session;
  #onRead;

  /**
   * @param {Parts["session"]} session
   * @param {(stamp: Stamp, warnings: string[]) => void} onRead
   */
  constructor(session, onRead) {
    this.#session = session;
    this.#onRead = onRead;
    const box = find("#pattern-text", HTMLTextAreaElement);
    onClick("#use-text", async () => (await this.#read(box.value)) && (box.value = ""));
    let middleAt = -Infinity;
    addEventListener("pointerup", ({ button, timeStamp }) => (middleAt = button === MIDDLE_BUTTON ? timeStamp : -Infinity), { capture: true });
    addEventListener("keydown", () => (middleAt = -Infinity), { capture: true });
    document.addEventListener("paste", ({ target, clipboardData, timeStamp }) => {
      const isInField = target instanceof Element && target.closest("input:not([type=range], [type=checkbox]), textarea");
      if (!isInField && clipboardData && timeStamp - middleAt > MIDDLE_PASTE_MS) this.#read(clipboardData.getData("text"));
    });
  }

  get isReading() {
    return this.#awaited !== null;
  }

  /** Returns whether there was a paste to give up. */
  cancel() {
    const wasReading = this.isReading;
    this.#await(null);
    return wasReading;
  }

  /** @param {object | null} paste */
  #await(paste) {
    if (paste || this.#awaited) showUntilReplaced("#reading", paste ? "Reading the pattern…" : "");
    this.#awaited = paste;
    redraw();
  }

  /**
   * Returns whether it has become a stamp.
   * @param {string} text
   */
  async #read(text) {
    const [{ rule, rule_table }, paste] = [this.#session.settings ?? {}, {}];
    const query = new URLSearchParams({ placing: "true", ...(rule_table?.id ? { table: rule_table.id } : rule && { rule }) });
    this.#await((this.#latest = paste));
    /** @type {{ pattern: string, warnings: string[], name?: string } | Error} */
    const read = await call(new URL(`../patterns?${query}`, location.href), null, { method: "POST", body: text }).catch((error) => error);
    if (this.#awaited !== paste) return false;
    this.#await(null);
    const stamp = read instanceof Error ? null : new Stamp(read.name || "Pasted pattern", read.pattern, { pattern: text });
    if (read instanceof Error || !stamp?.size) {
      const cause = read instanceof Error ? read.message : "it has no live cells";
      if (find("#patterns", HTMLDialogElement).open) complain(cause);
      else warn(`That cannot be pasted: ${cause}`, () => this.#latest === paste);
      return false;
    }
    closeDialog("#patterns");
    this.#onRead(stamp, read.warnings);
    return true;
  }
}
