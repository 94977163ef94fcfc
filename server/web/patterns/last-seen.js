// Saving what the page still has of a board whose server it cannot reach.

import { toRle } from "../tools/rle.js";
import { count, endlessAxes, find } from "../ui/page.js";
import { offer, withdraw } from "../ui/status.js";
import { download } from "./files.js";

/** The kind of mark that a wall has in a pattern's comments. */
const WALL = 5;
const EDGE_LETTERS = new Map([["wrap", "T"], ["tube", "T"], ["shifted", "T"], ["wall", "P"], ["strip", "P"], ["klein", "K"], ["cross", "C"]]);

/** @typedef {{ board: import("../net/replica.js").Replica, settings: Settings, written: Annotations }} Seen */

/** The board's rule table. It is fetched while it can be, because no saved pattern would run without it. */
let table = { id: "", text: "" };

/**
 * @param {Parts["session"]} session
 * @param {Parts["mirror"]} mirror
 * @param {Parts["moments"]} moments
 * @param {Parts["writing"]} writing
 */
export function bindLastSeen(session, mirror, moments, writing) {
  session.on("settings", async ({ settings: { rule_table } }) => {
    if (!rule_table?.id || rule_table.id === table.id) return;
    const wanted = (table = { id: rule_table.id, text: "" });
    wanted.text = await session.request("/rule").then((reply) => reply.text()).catch(() => "");
    if (!wanted.text) wanted.id = "";
  });
  session.on("connection", () => {
    const [board, { settings }] = [!session.connection.isLive && (moments.seq === null ? mirror.shown() : moments.replica), session];
    offerLastSeen(board && settings ? { board, settings: moments.settings ?? settings, written: writing.shown } : null);
  });
}

/** @param {Seen | null} seen `null` while there is a connection. */
function offerLastSeen(seen) {
  if (!seen?.board.population) return withdraw("#last-seen");
  const [known, all] = [seen.board.knownPopulation, count(seen.board.population, "cell")];
  const share = BigInt(known) === seen.board.population ? "" : `${known.toLocaleString("en")} of `;
  const text = known ? `This page still has ${share}the board's ${all}.` : "This page has no cells to save: its view was too far from them.";
  offer("#last-seen", text, [() => save(seen)]);
  find("#last-seen button", HTMLButtonElement).hidden = !known;
}

/**
 * The size and edges, as Golly writes them after a rule.
 * @param {Settings} settings
 */
function boundsOf(settings) {
  const { edges, edge_pair, edge_shift = 0 } = settings;
  if (!EDGE_LETTERS.has(edges)) return edges === "sphere" ? `:S${settings.width}` : "";
  const [endless, shift] = [endlessAxes(settings), `${edge_shift < 0 ? "" : "+"}${edge_shift}`];
  const mark = edges === "klein" ? `*${edge_shift ? shift : ""}` : edges === "shifted" ? shift : "";
  const [across, down] = edge_pair === "vertical" ? ["", mark] : [mark, ""];
  return `:${EDGE_LETTERS.get(edges)}${endless.x ? 0 : settings.width}${across},${endless.y ? 0 : settings.height}${down}`;
}

/** @param {Seen} seen */
function save(seen) {
  const { board, settings, written } = seen;
  const { about } = written;
  const { area, pattern } = toRle(board.cells());
  const runs = settings.states ? pattern.replaceAll("b", ".").replaceAll("o", "A") : pattern;
  const walls = new Set(written.walls);
  const marks = written.marks.map(([x, y, length, kind], number) => `${x - area.x},${y - area.y},${length},${walls.has(number) ? WALL : kind}`);
  const lines = [
    `#CXRLE Pos=${area.x - (settings.width >> 1)},${area.y - (settings.height >> 1)} Gen=${board.generation}`,
    ...(about.name ? [`#N ${about.name}`] : []),
    ...(about.author ? [`#O ${about.author}`] : []),
    ...(about.comments ?? []).map((comment) => `#C ${comment}`),
    ...(marks.length > 0 ? [`#C Lifeboard marks: ${marks.join(" ")}`] : []),
    `x = ${area.w}, y = ${area.h}, rule = ${settings.rule}${boundsOf(settings)}`,
    ...(runs.match(/.{0,68}[^\dp-y]/g) ?? []),
    ...(settings.rule_table?.id === table.id ? [table.text] : []),
  ];
  download(new Blob([`${lines.join("\n")}\n`], { type: "application/octet-stream" }), `${location.pathname.split("/").at(-1)}.rle`);
  offerLastSeen(seen);
}
