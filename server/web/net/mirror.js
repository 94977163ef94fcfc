// The present board, and what must be asked of the server to keep it right.

import { redraw } from "../view/redraw.js";
import { Coast } from "./coast.js";
import { Physics } from "./physics.js";
import { Replica } from "./replica.js";
import { Stamina } from "./stamina.js";

/** How long what is shown waits for the frame that goes with a pause or a new speed. */
const HOLD_MS = 400;

export class Mirror {
  /** As of the last frame. */
  replica = new Replica();
  /** That, or a later generation of it. */
  #shown = this.replica;
  #shownGeneration = 0;
  /** @type {Physics | null} */
  #physics = null;
  #coast = new Coast();
  #stamina = this.#freshStamina();
  /** A checksum has failed, and the snapshot has yet to come. */
  #isAstray = false;
  #runsOn = false;
  #timer = 0;
  #holdTimer = 0;
  #connection;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#connection = session.connection;
    session.on("welcome", () => ([this.#stamina, this.#runsOn] = [this.#freshStamina(), false]));
    session.on("physics", (given) => (this.#physics = new Physics(given)));
    session.on("packed", (frame) => session.settings && this.receive(frame, session.settings));
    session.on("settings", ({ settings }) => this.#adopt(settings));
  }

  /**
   * @param {import("./packed.js").PackedFrame} frame
   * @param {Settings} settings
   */
  receive(frame, settings) {
    if (this.#isAstray && !frame.isSnapshot) return;
    const started = performance.now();
    this.#isAstray = !this.replica.applyPacked(frame, this.#physics);
    this.#runsOn = frame.runsOn && !this.#isAstray;
    if (this.#isAstray) {
      this.#stamina.noteStray();
      this.#connection.tell({ type: "resync" });
    }
    this.#stamina.noteWork(started);
    this.#follow(settings);
  }

  /** @param {Settings} settings They come ahead of their frame, so going back to the last one would flicker. */
  #adopt(settings) {
    if (this.#shown === this.replica) return this.#follow(settings);
    if (this.#runsOn && settings.running && this.#coast.keeps(settings.speed)) return;
    this.#coast.stop();
    clearTimeout(this.#holdTimer);
    this.#holdTimer = setTimeout(() => {
      this.#follow(settings);
      redraw();
    }, HOLD_MS);
  }

  /** @param {Settings} settings */
  #follow({ running, speed }) {
    clearTimeout(this.#holdTimer);
    if (this.#runsOn && running && speed !== "max") this.#coast.follow(this.replica.generation, speed, this.#shownGeneration);
    else this.#coast.stop();
    this.#shown = this.replica;
  }

  /** The board to draw now. Nothing is worked out between frames unless it is drawn, so a hidden tab is spared that. */
  shown() {
    const [started, { lead, waitMs }] = [performance.now(), this.#coast.read()];
    const steps = this.replica.generation + lead - this.#shown.generation;
    if (steps > 0 && this.#physics) {
      this.#shown = this.#shown.runOn(steps, this.#physics);
      this.#stamina.noteWork(started);
    }
    clearTimeout(this.#timer);
    if (waitMs !== null) this.#timer = setTimeout(redraw, waitMs - (performance.now() - started));
    this.#shownGeneration = this.#shown.generation;
    return this.#shown;
  }

  #freshStamina() {
    return new Stamina((encoding) => this.#connection.tell({ type: "subscribe", encoding }));
  }
}
