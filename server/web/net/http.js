// Requests, and the server's refusals in a player's words.

/** How long a file may take to come or go. */
export const TRANSFER_MS = 600_000;

/** The server said no, and did nothing. */
export class Refusal extends Error {
  /** @param {Told} told */
  constructor(told) {
    super(plainly(told));
    this.code = told.code;
    this.role = told.role;
    this.rewindTo = told.rewind_to;
  }
}

/**
 * The server writes for scripts: it starts with the field at fault, and names commands between backticks.
 * @param {Told} told
 */
function plainly({ message, role }) {
  if (role) return `To do that you must be ${role === "editor" ? "an" : "a"} ${role}, and just now you are not.`;
  const clauses = message.replace(/^[a-z_]+: /, "").replace(/^`\w+`/, "that").split(": ");
  return clauses.filter((clause, index) => index === 0 || !/`[a-z_]{2,}`/.test(clause)).join(": ");
}

/**
 * Any answer at all.
 * @param {URL} route
 * @param {string | null} token
 * @param {{ method?: string, body?: string | Blob, timeoutMs?: number }} [options]
 */
export function fetchJson(route, token, { method, body, timeoutMs = 20_000 } = {}) {
  const url = new URL(route);
  if (token) url.searchParams.set("token", token);
  return fetch(url, { method, body, headers: { Accept: "application/json" }, cache: "no-store", signal: AbortSignal.timeout(timeoutMs) });
}

/**
 * A route's answer, if it is a yes.
 * @param {Parameters<typeof fetchJson>} wanted
 */
export async function request(...wanted) {
  const response = await fetchJson(...wanted).catch(() => null);
  if (response?.ok) return response;
  const told = await response?.json().catch(() => null);
  throw typeof told?.code === "string" ? new Refusal(told) : new Error("The server does not answer.");
}

/**
 * Likewise, as JSON.
 * @param {Parameters<typeof fetchJson>} wanted
 */
export async function call(...wanted) {
  return (await request(...wanted)).json().catch(() => Promise.reject(new Error("The server does not answer.")));
}
