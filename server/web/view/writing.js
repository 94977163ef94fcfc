// What is written on the board: marks, labels, and its pattern's credit.

import { find, onClick, write } from "../ui/page.js";
import { redraw } from "./redraw.js";

const SPACING_MS = 250;
/** @type {Annotations} */
const NOTHING = { marks: [], labels: [], about: {} };

export class Writing {
  #connection;
  /** @type {Annotations | null} The present's, unless they have yet to be fetched. */
  #present = NOTHING;
  /** @type {{ seq: number, all: Annotations } | null} */
  #past = null;
  #changes = 0;
  #isAsking = false;
  /** They stay on screen until the next have come. */
  #shown = NOTHING;

  /** @param {Parts["session"]} session */
  constructor(session) {
    this.#connection = session.connection;
    // A new connection is told afresh.
    session.on("welcome", () => this.#change(NOTHING));
    session.on("annotations", ({ annotations }) => this.#change(annotations));
    onClick("#credit", () => find("#about", HTMLDialogElement).showModal());
  }

  get shown() {
    return this.#shown;
  }

  /** @param {Annotations | undefined} all An event holds them only if they are short. */
  #change(all) {
    this.#changes++;
    this.#present = all ?? null;
  }

  /**
   * @param {import("./painter.js").Painter} painter
   * @param {number | null} seq The past moment on screen, if any.
   */
  paint(painter, seq) {
    const wanted = seq === null ? this.#present : this.#past?.seq === seq ? this.#past.all : null;
    if (!wanted) this.#fetch(seq);
    else if (wanted !== this.#shown) showCredit((this.#shown = wanted).about);
    painter.marks(this.#shown.marks);
    painter.labels(this.#shown.labels);
  }

  /** @param {number | null} seq */
  async #fetch(seq) {
    if (this.#isAsking || !this.#connection.isLive) return;
    this.#isAsking = true;
    const changes = this.#changes;
    const all = (await this.#connection.ask({ type: "annotations", ...(seq !== null && { seq }) }).catch(() => null))?.annotations;
    if (seq !== null) this.#past = { seq, all: all ?? NOTHING };
    else if (all && changes === this.#changes) this.#present = all;
    redraw();
    setTimeout(() => {
      this.#isAsking = false;
      redraw();
    }, SPACING_MS);
  }
}

/** @param {About} about */
function showCredit({ name, author, comments = [] }) {
  const credit = [name, author].filter(Boolean).join(", by ");
  write("#credit", credit || "About");
  find("#credit", HTMLElement).hidden = !credit && comments.length === 0;
  write("#about-title", name ?? "About the pattern");
  write("#about-author", author ? `By ${author}` : "");
  write("#about-comments", comments.join("\n"));
}
