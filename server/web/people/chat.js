// The chat, and the log of what players do. What they write only ever becomes text nodes.

import { remembered } from "../net/identity.js";
import { find, onSubmit, write } from "../ui/page.js";
import { complain } from "../ui/status.js";
import { MIDNIGHT, css, inkOf } from "../view/colours.js";

const MAX_LINES = 200;
const END_PIXELS = 30;

export class Chat {
  #log = find("#chat", HTMLElement);
  #lastActivity = "";
  /** Whether it stays at its end, until the player scrolls back. */
  #isFollowing = true;
  /** When the latest line that is not the player's own was said. */
  #latest = 0;
  #readUntil = remembered("localStorage", `read ${location.pathname}`);
  #panel;

  /**
   * @param {import("../net/session.js").Session} session
   * @param {import("../net/drafts.js").Drafts} drafts
   * @param {import("./panel.js").Panel} panel
   */
  constructor(session, drafts, panel) {
    this.#panel = panel;
    // The server repeats the latest chat to a new connection.
    session.on("welcome", () => this.#forget());
    session.on("chat", (remark) => {
      if (remark.player !== session.you?.id) this.#latest = remark.at ?? 0;
      this.#add(remark, true);
    });
    session.on("activity", (remark) => {
      if (remark.command === "clear_chat") this.#forget();
      this.#add(remark, false);
    });
    session.on("panel", () => {
      this.#isFollowing = true;
      this.#catchUp();
    });
    session.on("connection", () => {
      // On a good connection a line's echo comes before its ack, and it would show twice.
      const lines = session.connection.state === "live" && !drafts.isHeld ? [] : drafts.chatLines;
      write("#unsent", lines.map((line) => `Not sent yet: \u2068${line}\u2069`).join("\n")).hidden = lines.length === 0;
    });
    let lastTop = 0;
    this.#log.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#log;
      this.#isFollowing = scrollHeight - scrollTop < clientHeight + END_PIXELS || (this.#isFollowing && scrollTop >= lastTop);
      lastTop = scrollTop;
    });
    // The list of players takes its room from the chat.
    new ResizeObserver(() => this.#catchUp()).observe(this.#log);
    const line = find("#line", HTMLInputElement);
    onSubmit("#say", async () => {
      const text = line.value;
      line.value = "";
      line.focus();
      this.#isFollowing = true;
      if (!(await drafts.send({ type: "chat", text }).catch(complain))) line.value ||= text;
    });
  }

  #forget() {
    this.#log.replaceChildren();
    [this.#lastActivity, this.#latest] = ["", 0];
    this.#catchUp();
  }

  #catchUp() {
    if (this.#isFollowing) this.#log.scrollTop = this.#log.scrollHeight;
    const [hasNews, isSeen] = [this.#latest > Number(this.#readUntil.get()), this.#panel.isOpen && this.#panel.part === "talk"];
    if (hasNews && isSeen) this.#readUntil.set(String(this.#latest));
    for (const id of ["#people-toggle", "#show-talk"]) find(id, HTMLElement).classList.toggle("unread", hasNews && !isSeen);
  }

  /**
   * @param {Remark} remark
   * @param {boolean} isChat
   */
  #add({ player, name, text, host }, isChat) {
    // A held key or a dragged eraser would fill the log with one line.
    const activity = isChat ? "" : `${player} ${text}`;
    if (activity && activity === this.#lastActivity) return;
    this.#lastActivity = activity;
    const line = namedItem(player, name, isChat ? ": " : " ");
    line.append(Object.assign(document.createElement("span"), { textContent: text, dir: "auto" }));
    line.classList.toggle("activity", !isChat);
    line.classList.toggle("by-host", host === true);
    this.#log.append(line);
    if (this.#log.children.length > MAX_LINES) this.#log.firstElementChild?.remove();
    this.#catchUp();
  }
}

/**
 * A line that starts with a player's name, in their colour.
 * @param {number} player
 * @param {string} name
 * @param {string} text
 */
export function namedItem(player, name, text) {
  const [line, label] = [document.createElement("li"), document.createElement("b")];
  Object.assign(label, { textContent: name, dir: "auto" });
  label.style.color = css(MIDNIGHT.inks[inkOf(player)]);
  line.append(label, text);
  return line;
}
