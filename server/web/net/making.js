// Making a board. Its host's token is made here, and kept before the server is asked, so no lost answer leaves it with no host.

import { Refusal, TRANSFER_MS, call } from "./http.js";
import { makersToken } from "./identity.js";

/** @param {number} bytes */
function randomDigits(bytes) {
  return [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A name that no board has yet.
 * @param {string} title
 */
export function unusedName(title) {
  return `${title.toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, 32) ?? "board"}-${randomDigits(3)}`;
}

/**
 * @param {URL} address The new board's.
 * @param {string | null} token The admin's, on a server that needs it.
 * @param {object | Blob} contents Its settings, or a board's file.
 * @returns {Promise<URL>} Its host's link.
 */
export async function makeBoard(address, token, contents) {
  const kept = makersToken(address.pathname);
  const earlier = kept.get();
  const isFile = contents instanceof Blob;
  const secret = earlier ?? randomDigits(16);
  kept.set(secret);
  const route = new URL(`${address.pathname}${isFile ? "/archive" : ""}?host_token=${secret}`, address);
  try {
    await call(route, token, isFile ? { method: "PUT", body: contents, timeoutMs: TRANSFER_MS } : { method: "PUT", body: JSON.stringify(contents) });
  } catch (error) {
    /** @type {BoardInfo | null} */
    const made = await call(address, secret).catch(() => null);
    if (made?.invited_as !== "host") {
      if (error instanceof Refusal) kept.set(earlier);
      throw error;
    }
  }
  return new URL(`?token=${secret}`, address);
}
