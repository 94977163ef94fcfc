// What the browser remembers of who its player is: their name, their key to each board, and a link's token.

const PREFIX = "lifeboard 1 ";

/**
 * A browser may refuse storage. Then nothing is remembered, and all else works.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 */
export function remembered(storage, name) {
  const key = PREFIX + name;
  /** @type {string | null} */
  let value = null;
  return {
    /** Another tab may have changed it. */
    get() {
      try {
        return window[storage].getItem(key) ?? value;
      } catch {
        return value;
      }
    },
    /** @param {string | null} changed */
    set(changed) {
      value = changed;
      try {
        if (changed === null) window[storage].removeItem(key);
        else window[storage].setItem(key, changed);
      } catch {
        // It lasts until the page is closed.
      }
    },
  };
}

/**
 * A board's path as the server spells its name. It takes any case, and any letter as an escape.
 * @param {string} path
 */
function plainPath(path) {
  const cut = path.lastIndexOf("/") + 1;
  const name = path.slice(cut).replace(/%([0-7][0-9a-f])/gi, (escape, code) => {
    const letter = String.fromCharCode(parseInt(code, 16));
    return /[\w-]/.test(letter) ? letter : escape;
  });
  return path.slice(0, cut) + name.toLowerCase();
}

/** The player's key to each board, by its plain path. One that was stored under another spelling is a last resort. */
export function keysByPath() {
  /** @type {Map<string, string>} */
  const keys = new Map();
  try {
    for (const [name, key] of Object.entries(localStorage)) {
      const path = name.startsWith(`${PREFIX}key `) && name.slice(`${PREFIX}key `.length);
      if (path && (path === plainPath(path) || !keys.has(plainPath(path)))) keys.set(plainPath(path), key);
    }
  } catch {
    // There are none.
  }
  return keys;
}

/** Call first on a board's page. Everything is remembered by the address, so it must have one spelling. */
export function tidyAddress() {
  history.replaceState(null, "", plainPath(location.pathname) + location.search);
}

/** The key to this page's board. */
export function rememberedKey() {
  const key = remembered("localStorage", `key ${location.pathname}`);
  if (!key.get()) key.set(keysByPath().get(location.pathname) ?? null);
  return key;
}

/** The token of this page's link. It leaves the address bar, where it would be shared by accident. */
export function takeToken() {
  const token = remembered("sessionStorage", `token ${location.pathname}`);
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  if (given) {
    token.set(given);
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  return token;
}

/**
 * The token of a board that was made in this browser.
 * @param {string} path
 */
export function makersToken(path) {
  return remembered("localStorage", `maker ${plainPath(path)}`);
}

/** What this page shows the board: its link's token, or else its maker's. */
export class Tokens {
  link = takeToken();
  maker = makersToken(location.pathname);

  get() {
    return this.link.get() ?? this.maker.get();
  }

  /** Forgets the one in use. Returns whether that was somebody else's link. */
  drop() {
    const refused = this.get();
    const isMakers = refused === this.maker.get();
    for (const token of [this.link, this.maker]) if (token.get() === refused) token.set(null);
    return !isMakers;
  }
}
