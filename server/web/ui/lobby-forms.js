// The other ways from the list onto a board: by a short code, or by making one.

import { call } from "../net/http.js";
import { makeBoard, unusedName } from "../net/making.js";
import { capitalised, find, onSubmit, write } from "./page.js";

/** A title like this is the board's address too. */
const PLAIN = /^[\w -]{1,40}$/;

/** @param {{ get: () => string | null }} token The list's own, which may be the admin's. */
export function bindForms(token) {
  attempt("#join", async () => {
    const body = JSON.stringify({ code: find("#code", HTMLInputElement).value });
    const { board, token } = await call(new URL("join", location.href), null, { method: "POST", body });
    location.assign(`boards/${encodeURIComponent(board)}?${new URLSearchParams({ token })}`);
  });
  /** @type {Map<string, string>} By title, so that a second try is for the same board. */
  const names = new Map();
  attempt("#create", async () => {
    const title = find("#board-name", HTMLInputElement).value.trim();
    const name = PLAIN.test(title) ? title.replace(/ +/g, "-").toLowerCase() : (names.get(title) ?? unusedName(title));
    names.set(title, name);
    const settings = { preset: find("#preset", HTMLSelectElement).value, ...(title !== name && { title }) };
    location.assign(await makeBoard(new URL(`boards/${name}`, location.href), token.get(), settings));
  });
}

/**
 * @param {string} selector
 * @param {() => Promise<void>} submit
 */
function attempt(selector, submit) {
  const form = find(selector, HTMLFormElement);
  const button = find("button", HTMLButtonElement, form);
  onSubmit(selector, async () => {
    button.disabled = true;
    write("p", await submit().then(() => "", (error) => capitalised(error.message)), form);
    button.disabled = false;
  });
}
