// A private look at the past: by the slider, or at a moment that a host has named.

import { Replica } from "../net/replica.js";
import { showExtras } from "../ui/controls.js";
import { button, find, onClick, write } from "../ui/page.js";
import { confirm } from "../ui/question.js";

/** A longer past is slid through in larger steps, and the buttons still go by one moment. */
const MAX_STOPS = 2000;

export class Moments {
  /** @type {number | null} The one that is wanted, if not the present. */
  seq = null;
  /** Its cells, or until they come those of the last one. */
  replica = new Replica();
  /** @type {Settings | null} Its size, edges and rule, once they are known. */
  settings = null;
  #arriving = new Replica();
  /** @type {Pick<Timeline, "spans" | "named">} */
  #timeline = { spans: [] };
  #slider = find("#when", HTMLInputElement);
  #session;

  /** @param {import("../net/session.js").Session} session */
  constructor(session) {
    this.#session = session;
    session.on("past", (frame) => this.#receive(frame));
    session.on("panel", ({ isOpen }) => isOpen && this.#refresh());
    session.on("activity", ({ command }) => command?.endsWith("name_moment") && !find("#people", HTMLElement).hidden && this.#refresh());
    this.#slider.addEventListener("input", () => this.#visitPlace((this.#slider.valueAsNumber / Number(this.#slider.max)) * this.#lastPlace));
    onClick("#earlier", () => this.#visitPlace(this.#place - 1));
    onClick("#later", () => this.#visitPlace(this.#place + 1));
    onClick("#present", () => this.leave());
    onClick("#rewind", () => this.#rewind());
    onClick("#open-past", async () => {
      showExtras(false);
      if (await this.#refresh()) this.#visitPlace(this.#lastPlace);
    });
  }

  /** Returns whether the player was in the past. */
  leave() {
    const wasAway = this.seq !== null;
    if (wasAway) this.#visit(null);
    return wasAway;
  }

  /** Moments that are no longer kept take no room. */
  get #lastPlace() {
    return this.#timeline.spans.reduce((sum, [first, last]) => sum + last - first + 1, -1);
  }

  get #place() {
    return this.#timeline.spans.reduce((sum, [first, last]) => sum + Math.max(Math.min(last + 1, this.seq ?? 0) - first, 0), 0);
  }

  /** @param {number} place */
  #visitPlace(place) {
    let rest = Math.max(Math.min(Math.round(place), this.#lastPlace), 0);
    for (const [first, last] of this.#timeline.spans) {
      if (rest <= last - first) return this.#visit(first + rest);
      rest -= last - first + 1;
    }
  }

  /** @param {number | null} seq */
  #visit(seq) {
    const hasCrossed = (seq === null) !== (this.seq === null);
    this.seq = seq;
    if (hasCrossed) [this.replica, this.settings] = [new Replica(), null];
    const name = this.#timeline.named?.find((named) => named.seq === seq)?.name;
    write("#past span", `This is ${name ? `“${name}”` : "the past"}. Only you see it.`);
    find("#past", HTMLElement).hidden = seq === null;
    const stops = Math.max(Math.min(this.#lastPlace, MAX_STOPS), 1);
    Object.assign(this.#slider, { max: stops, value: Math.round((this.#place / Math.max(this.#lastPlace, 1)) * stops) });
    this.#session.announce({ type: "moment", hasCrossed });
  }

  /** @param {Frame} frame */
  #receive(frame) {
    if (this.#arriving.isWhole || this.#arriving.seq !== frame.seq) this.#arriving = new Replica();
    this.#arriving.apply(frame, false);
    if (this.#arriving.isWhole && this.seq !== null) this.replica = this.#arriving;
  }

  async #refresh() {
    const timeline = this.#session.connection.isLive && (await this.#session.ask({ type: "timeline" }))?.timeline;
    if (!timeline) return false;
    const isSame = JSON.stringify(timeline.named) === JSON.stringify(this.#timeline.named);
    this.#timeline = timeline;
    // A button that is replaced loses its click.
    if (isSame) return true;
    find("#moments", HTMLElement).replaceChildren(...(timeline.named ?? []).map(({ seq, name }) => {
      const item = document.createElement("li");
      item.append(Object.assign(button(name, () => this.#visit(seq)), { title: "Look at this moment. Only you see that" }));
      return item;
    }));
    return true;
  }

  async #rewind() {
    const { seq } = this;
    const isWanted = seq !== null && (await confirm("Rewind the board?", "This moment becomes the present, for everyone. You can undo that.", "Rewind"));
    if (isWanted && (await this.#session.askCarefully({ type: "rewind", seq }))) this.leave();
  }
}
