// The boards that this browser's keys open.

import { call } from "./http.js";
import { keysByPath } from "./identity.js";

/** The server takes so many in one request. */
const KEYS_AT_ONCE = 100;

/** @type {Set<string>} Keys whose boards have gone, which are not asked about again. */
const useless = new Set();

/**
 * @param {string | null} token
 * @param {boolean} withDeleted
 */
export async function listBoards(token, withDeleted) {
  const folder = new URL("boards/", location.href).pathname;
  const keys = [...keysByPath()].filter(([path, key]) => path.startsWith(folder) && !useless.has(key)).map(([path, key]) => ({ name: path.slice(folder.length), key }));
  /** @type {{ boards: Map<string, BoardInfo>, deleted: Map<string, DeletedBoard & { keys: string }>, guest?: boolean }} */
  const all = { boards: new Map(), deleted: new Map() };
  for (let start = 0; start === 0 || start < keys.length; start += KEYS_AT_ONCE) {
    const batch = keys.slice(start, start + KEYS_AT_ONCE);
    const query = { thumbnails: "true", deleted: String(withDeleted), keys: batch.map(({ key }) => key).join() };
    /** @type {{ boards: BoardInfo[], deleted?: DeletedBoard[], guest?: boolean }} */
    const { boards, deleted = [], guest } = await call(new URL(`boards?${new URLSearchParams(query)}`, location.href), token);
    // Only the request that had a board's key tells this player's role on it.
    for (const board of boards) if (!all.boards.has(board.name) || batch.some(({ name }) => name === board.name)) all.boards.set(board.name, board);
    for (const board of deleted) all.deleted.set(`${board.name} ${board.deleted_at}`, { ...board, keys: query.keys });
    all.guest = guest;
  }
  if (keys.length > KEYS_AT_ONCE) for (const { name, key } of keys) if (!all.boards.has(name)) useless.add(key);
  return { boards: [...all.boards.values()], deleted: [...all.deleted.values()], guest: all.guest };
}
