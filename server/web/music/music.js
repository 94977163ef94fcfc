// The sequencer's playhead, and its music once the player has turned that on.

import { call } from "../net/http.js";
import { find, onClick, write } from "../ui/page.js";
import { complain } from "../ui/status.js";
import { Instrument } from "./instrument.js";

export class Music {
  /** @type {Instrument | null} While the sound is on. */
  #instrument = null;
  /** Which sounds it has, or is waiting for. */
  #kit = "";
  #session;

  /** @param {Parts["session"]} session */
  constructor(session) {
    this.#session = session;
    // A browser lets sound start only in answer to a press.
    onClick("#sound button", () => this.#turn(this.#instrument ? null : new Instrument()));
    session.on("arrived", () => this.#instrument && session.connection.tell({ type: "subscribe", notes: true }));
    session.on("settings", ({ settings }) => (settings.sequencer || !this.#instrument ? this.#adopt() : this.#turn(null)));
    session.on("notes", ({ generation, rows }) => this.#instrument?.play(rows, generation, this.#speed));
  }

  /**
   * @param {import("../view/painter.js").Painter} painter
   * @param {number} generation
   */
  paint(painter, generation) {
    const area = this.#session.settings?.sequencer;
    if (area) painter.playhead(area, generation % area.w);
  }

  /** Generations a second, or 0 while the board is stepped by hand. */
  get #speed() {
    const { running, speed } = this.#session.settings ?? {};
    return running ? Number(speed) || Infinity : 0;
  }

  /** @param {Instrument | null} instrument */
  #turn(instrument) {
    this.#instrument?.close();
    [this.#instrument, this.#kit] = [instrument, ""];
    this.#session.connection.tell({ type: "subscribe", notes: instrument !== null });
    this.#adopt();
  }

  async #adopt() {
    const [{ sequencer, scale }, instrument] = [this.#session.settings ?? {}, this.#instrument];
    const kit = `rows=${sequencer?.h}&scale=${scale}`;
    if (instrument && kit !== this.#kit) {
      this.#kit = kit;
      instrument.load(null);
      this.#show();
      const sounds = await call(new URL(`../sounds?${kit}`, location.href), null, { timeoutMs: 120_000 }).catch(complain);
      if (instrument !== this.#instrument || kit !== this.#kit) return;
      if (!sounds) return this.#turn(null);
      instrument.load(sounds);
    }
    this.#show();
  }

  #show() {
    const instrument = this.#instrument;
    find("#sound", HTMLElement).hidden = !this.#session.settings?.sequencer;
    write("#sound button", instrument ? "Turn sound off" : "Turn sound on");
    const isTooFast = instrument?.isLoaded && this.#speed > instrument.maxSpeed;
    write("#sound span", instrument && !instrument.isLoaded ? "Loading…" : isTooFast ? "Too fast to play" : "");
  }
}
