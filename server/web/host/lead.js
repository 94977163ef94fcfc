// Leading a group: attention, plots, named moments, and what a host can do about one player.

import { manageButton, playerItem } from "../people/people.js";
import { closeDialog, openDialog } from "../ui/controls.js";
import { find, onClick, onSubmit, write } from "../ui/page.js";
import { confirm } from "../ui/question.js";
import { toast } from "../ui/status.js";
import { revert } from "./revert.js";

const MAX_EARLIER_PLAYERS = 50;

export class Lead {
  /** @type {Player | null} */
  #managed = null;
  #roles = find("#role", HTMLSelectElement);
  #plot = find("#plot", HTMLSelectElement);
  #hasChosenPlot = false;
  #session;
  #panel;
  #people;
  #company;
  #play;

  /** @param {Pick<Parts, "session" | "camera" | "panel" | "people" | "company" | "play">} parts */
  constructor({ session, camera, panel, people, company, play }) {
    this.#session = session;
    this.#panel = panel;
    this.#people = people;
    this.#company = company;
    this.#play = play;
    this.#bindAttention(camera);
    this.#bindPlots();
    this.#bindPlayer();
    let here = "";
    session.on("panel", () => this.#listEarlier());
    session.on("players", ({ players }) => here !== (here = players.map(({ id }) => id).join()) && this.#listEarlier());
    session.on("new_role", () => closeDialog("#player"));
  }

  /** @param {Player} player */
  manage(player) {
    this.#managed = player;
    write("#player-title", player.name);
    this.#roles.value = player.removed ? "" : player.role;
    this.#hasChosenPlot = false;
    this.#offerPlots(player);
    find("#remove", HTMLElement).hidden = Boolean(player.removed);
    openDialog("#player");
  }

  /** @param {Player} player */
  #offerPlots({ id, role, removed }) {
    const own = this.#plotOf(id);
    const [columns, rows] = /** @type {const} */ (["x", "y"]).map((axis) => [...new Set(this.#plots.map(({ areas }) => areas[0][axis]))]);
    const options = this.#plots.map((plot) => {
      const place = `Row ${rows.indexOf(plot.areas[0].y) + 1}, column ${columns.indexOf(plot.areas[0].x) + 1}`;
      const holder = plot.players.filter((player) => player !== id).map((player) => `: ${own ? "swap with" : "take from"} ${this.#people.nameOf(player)}`);
      return new Option(place + holder.join(""), String(plot.id), false, plot === own);
    });
    this.#plot.replaceChildren(new Option("None, until they next join", ""), ...options);
    find("#plot-choice", HTMLElement).hidden = options.length === 0 || role === "host" || Boolean(removed || this.#play.match);
  }

  get #plots() {
    return this.#company.locks.filter(({ kind }) => kind === "plot" || kind === "open_plot");
  }

  /** @param {number} player */
  #plotOf(player) {
    return this.#plots.find(({ players }) => players.includes(player));
  }

  /**
   * @param {number} player
   * @param {string} choice A plot's id, or nothing for none.
   */
  async #givePlot(player, choice) {
    const own = this.#plotOf(player);
    if (choice) await this.#session.ask({ type: "assign_plot", lock: Number(choice), player });
    else if (own) await this.#session.ask({ type: "assign_plot", lock: own.id });
  }

  /** @param {Parts["camera"]} camera */
  #bindAttention(camera) {
    const [session, watching, name] = [this.#session, find("#only-watch", HTMLInputElement), find("#moment-name", HTMLInputElement)];
    const showWatching = () => (watching.checked = session.settings?.guests_watch ?? false);
    session.on("settings", showWatching);
    watching.addEventListener("change", () => session.ask({ type: "configure", guests_watch: watching.checked }).then(showWatching));
    onClick("#let-draw", () => session.ask({ type: "configure", guests_watch: false }));
    onClick("#bring", async () => {
      // The panel may leave only a strip of what the host was looking at.
      if (this.#panel.makeWay()) await new Promise((laidOut) => requestAnimationFrame(() => requestAnimationFrame(laidOut)));
      if (await session.ask({ type: "bring", ...camera.outline() })) toast("Everyone follows your view, until they move their own.");
    });
    onSubmit("#name-moment", async () => (await session.ask({ type: "name_moment", name: name.value.trim() })) && (name.value = ""));
    onClick("#clear-chat", async () => (await confirm("Clear the chat?", "It goes for good, for everyone.", "Clear")) && session.ask({ type: "clear_chat" }));
  }

  #bindPlots() {
    const session = this.#session;
    const showPlots = () => {
      for (const control of document.querySelectorAll(".for-plots")) control.toggleAttribute("hidden", this.#plots.length === 0);
      if (this.#managed && !this.#hasChosenPlot) this.#offerPlots(this.#managed);
    };
    session.on("welcome", showPlots);
    session.on("locks", showPlots);
    onSubmit("#plots", () => {
      const [columns, rows] = ["#columns", "#rows"].map((field) => find(field, HTMLInputElement).valueAsNumber);
      session.ask({ type: "plots", columns, rows, confine: find("#confine", HTMLInputElement).checked });
    });
    onClick("#no-plots", () => session.ask({ type: "plots" }));
  }

  #bindPlayer() {
    const session = this.#session;
    const act = (/** @type {(player: Player) => Promise<unknown>} */ deed) => async () => {
      const player = this.#managed;
      closeDialog("#player");
      if (player) await deed(player);
      this.#listEarlier();
    };
    this.#plot.addEventListener("change", () => (this.#hasChosenPlot = true));
    // Not as each is chosen: the arrow keys choose every one on the way.
    onSubmit("#change-player", act(async (player) => {
      const role = /** @type {Role} */ (this.#roles.value);
      if (this.#hasChosenPlot) await this.#givePlot(player.id, this.#plot.value);
      if (!role || (role === player.role && !player.removed)) return;
      const isSure = role !== "host" || (await confirm(`Make ${player.name} a host?`, "A host can remove you, and delete the board.", "Make a host"));
      if (isSure) await session.ask({ type: "set_role", player: player.id, role });
    }));
    onClick("#revert", act((player) => revert(session, player)));
    onClick("#remove", act(async ({ id, name }) => {
      const detail = "Their cells stay. They can come back as someone new, if the board is open or a link still admits newcomers.";
      if (await confirm(`Remove ${name}?`, detail, "Remove")) await session.ask({ type: "remove", player: id });
    }));
  }

  /** A vandal may have left already, and a removed player may be let back in. */
  async #listEarlier() {
    if (!this.#panel.isOpen || this.#panel.part !== "lead") return;
    const earlier = (await this.#session.allPlayers()).filter(({ online }) => !online).slice(0, MAX_EARLIER_PLAYERS);
    find("#earlier-players", HTMLElement).replaceChildren(...earlier.map((player) => playerItem(player, [manageButton(player, () => this.manage(player))])));
  }
}
