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
  /** @type {LockedArea[]} */
  #plots = [];
  #roles = find("#role", HTMLSelectElement);
  #plot = find("#plot", HTMLSelectElement);
  #session;
  #panel;

  /**
   * @param {Parts["session"]} session
   * @param {Parts["camera"]} camera
   * @param {Parts["panel"]} panel
   */
  constructor(session, camera, panel) {
    this.#session = session;
    this.#panel = panel;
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
    this.#offerPlots(player);
    find("#remove", HTMLElement).hidden = Boolean(player.removed);
    openDialog("#player");
  }

  /** @param {Player} player */
  #offerPlots({ id, role, removed }) {
    const own = this.#plotOf(id);
    const options = this.#plots.map((plot, index) => {
      const isTaken = plot !== own && plot.players.length > 0;
      return new Option(`Plot ${index + 1}${isTaken ? ", which is taken" : ""}`, String(plot.id), false, plot === own);
    });
    this.#plot.replaceChildren(new Option("None", ""), ...options);
    find("#plot-choice", HTMLElement).hidden = options.length === 0 || role === "host" || Boolean(removed);
  }

  /** @param {number} player */
  #plotOf(player) {
    return this.#plots.find(({ players }) => players.includes(player));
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
    const showPlots = (/** @type {LockedArea[]} */ locks) => {
      this.#plots = locks.filter(({ kind }) => kind === "plot" || kind === "open_plot");
      for (const control of document.querySelectorAll(".for-plots")) control.toggleAttribute("hidden", this.#plots.length === 0);
      if (this.#managed) this.#offerPlots(this.#managed);
    };
    session.on("welcome", () => showPlots([]));
    session.on("locks", ({ locks }) => showPlots(locks));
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
    const makesHost = "A host can remove you, and delete the board.";
    this.#roles.addEventListener("change", act(async ({ id, name }) => {
      const role = /** @type {Role} */ (this.#roles.value);
      if (role !== "host" || (await confirm(`Make ${name} a host?`, makesHost, "Make a host"))) await session.ask({ type: "set_role", player: id, role });
    }));
    this.#plot.addEventListener("change", act(async ({ id }) => {
      const own = this.#plotOf(id);
      if (this.#plot.value) await session.ask({ type: "assign_plot", lock: Number(this.#plot.value), player: id });
      else if (own) await session.ask({ type: "assign_plot", lock: own.id });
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
