// Tells the others what the player points at and sees, whenever that has changed.

const PAUSE_MS = 100;

export class SharedCursor {
  #isDue = false;
  #sent = "";
  #connection;
  #describe;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {() => Omit<Cursor, "player">} describe
   */
  constructor(connection, describe) {
    this.#connection = connection;
    this.#describe = describe;
  }

  /** For a new connection. */
  forget() {
    this.#sent = "";
  }

  update() {
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      const cursor = this.#describe();
      if (JSON.stringify(cursor) !== this.#sent) this.#connection.tell({ type: "cursor", ...cursor });
      this.#sent = JSON.stringify(cursor);
    }, PAUSE_MS);
  }
}
