// Saving the board as a file, and opening one. The server reads and writes them all.

import { TRANSFER_MS, call, request } from "../net/http.js";
import { makeBoard, unusedName } from "../net/making.js";
import { closeDialog, openDialog, showExtras } from "../ui/controls.js";
import { find, onClick, write } from "../ui/page.js";
import { choose, confirm } from "../ui/question.js";
import { complain, showUntilReplaced, warn } from "../ui/status.js";

/** The server's limit. A browser that is cut off in the middle of an upload does not hear why. */
const MAX_MIB = 256;
/** It goes as a command, and one that is too long would close the connection. */
const MAX_TABLE_MIB = 2;
const MAX_TITLE_CHARS = 100;

/**
 * @param {Blob} contents
 * @param {string} name The browser makes it safe for a file.
 */
export function download(contents, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TRANSFER_MS);
}

/**
 * @param {Parts["session"]} session
 * @param {Parts["moments"]} moments
 * @param {Parts["writing"]} writing
 * @param {Parts["rights"]} rights
 */
export function bindFiles(session, moments, writing, rights) {
  onClick("#open-save", () => {
    write("#saving-title", moments.seq === null ? "Save" : "Save this moment");
    openDialog("#saving");
  });
  for (const button of find("#saving", HTMLElement).querySelectorAll("button")) {
    const [{ route, ending }, hasPast] = [button.dataset, "hasPast" in button.dataset];
    const save = async () => {
      const query = new URLSearchParams(ending === "mc" ? { format: "mc" } : {});
      // With marks the rule is written as LifeHistory, which not every program reads.
      if (ending === "rle" && writing.shown.marks.length + writing.shown.labels.length > 0) query.set("marks", "true");
      if (hasPast && moments.seq !== null) query.set("seq", String(moments.seq));
      const reply = await session.request(`/${route}?${query}`, { timeoutMs: TRANSFER_MS });
      download(new Blob([await reply.blob()], { type: "application/octet-stream" }), `${session.title}.${ending}`);
      closeDialog("#saving");
    };
    if (route) button.addEventListener("click", () => save().catch(complain));
  }

  const picker = find("#file", HTMLInputElement);
  /** @type {File | undefined} */
  let latest;
  onClick("#open-file", () => {
    showExtras(false);
    picker.click();
  });
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    const fail = (/** @type {Error} */ error) => warn(`“${file?.name}” cannot be opened: ${error.message}`, () => latest === file);
    latest = file;
    if (file) open(file, session, rights).catch(fail).finally(() => showUntilReplaced("#working", ""));
    picker.value = "";
  });
}

/**
 * @param {File} file
 * @param {Parts["session"]} session
 * @param {Parts["rights"]} rights
 */
async function open(file, session, rights) {
  if (file.size > MAX_MIB * 2 ** 20) throw new Error(`a file is at most ${MAX_MIB} MiB`);
  if (/\.rule$/i.test(file.name)) return useTable(file, session);
  const isBoard = (await file.slice(1, 10).text()) === "Lifeboard";
  const ways = [!isBoard && rights.may("editor") && "For everyone here", !session.arrival.guest && "As a new board"].filter((way) => way !== false);
  if (ways.length === 0) throw new Error("it needs a board of its own, and guests cannot make one here");
  const detail = ways[0] === "For everyone here" ? "For everyone here, it replaces this board. Undo brings that back." : "This board stays as it is.";
  const way = ways[await choose(`Open ${file.name}`, detail, ways)];
  if (!way) return;
  showUntilReplaced("#working", `Opening ${file.name}…`);
  const upload = { method: "PUT", body: file, timeoutMs: TRANSFER_MS };
  if (way === "For everyone here") return (await (await session.request("/pattern", upload)).json()).warnings?.forEach((/** @type {string} */ text) => warn(text));

  const title = [...file.name.replace(/(\.\w+)?(\.gz)?$/, "")].slice(0, MAX_TITLE_CHARS).join("");
  const link = await makeBoard(new URL(unusedName(title), location.href), session.tokens.get(), isBoard ? file : { title, access: "private" });
  const [address, token] = [new URL(link.pathname, link), link.searchParams.get("token")];
  if (!isBoard) {
    await call(new URL(`${address}/pattern`), token, upload).catch(async (error) => {
      await request(new URL("?for_good=true", address), token, { method: "DELETE" });
      throw error;
    });
  }
  location.assign(link);
}

/**
 * @param {File} file
 * @param {Parts["session"]} session
 */
async function useTable(file, session) {
  if (file.size > MAX_TABLE_MIB * 2 ** 20) throw new Error(`in a browser, a rule file is at most ${MAX_TABLE_MIB} MiB`);
  if (await confirm(`Use ${file.name}?`, "It becomes this board's rule, for everyone.", "Use it")) await session.askCarefully({ type: "configure", rule_file: await file.text() });
}
