// The same colours as in the desktop app, so that players can talk about "the orange cells".

const PLAYERS_ON_DARK = [0x56b4ff, 0xffa31a, 0x2fe0b0, 0xf0609e, 0xfff06a, 0x8a63ff, 0xd9480f, 0x1a9c96];
const PLAYERS_ON_LIGHT = [0x1878e0, 0xc46a00, 0x0a9678, 0xa8175e, 0x6b6000, 0x4318b8, 0x6e1a00, 0x0c4a5c];

/** @typedef {{ wall: number, inks: number[] }} Theme Its inks are for dead cells, ownerless ones, then players. */

/** The opacity of a block with any life in it, out of 255. */
const FAINTEST = 130;

export const DEAD = 0;
export const OWNERLESS = 1;

/** @type {Theme} */
export const MIDNIGHT = { wall: 0x5f74a3, inks: [0x0b1020, 0xe4ecf7, ...PLAYERS_ON_DARK] };

const THEMES = new Map([
  ["classic", { wall: 0x87cefa, inks: [0xffffff, 0x000000, ...PLAYERS_ON_LIGHT] }],
  ["neon", { wall: 0xc04cf0, inks: [0x130826, 0x5ff7e0, ...PLAYERS_ON_DARK] }],
  ["chalk", { wall: 0x7c8491, inks: [0x000000, 0xffffff, ...PLAYERS_ON_DARK] }],
]);

/** @param {Settings} settings */
export function themeOf(settings) {
  return THEMES.get(settings.theme) ?? MIDNIGHT;
}

/** @param {number} player */
export function inkOf(player) {
  return player === 0 ? OWNERLESS : 2 + ((player - 1) % PLAYERS_ON_DARK.length);
}

/** @param {number} colour */
export function css(colour) {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/**
 * A colour as one element of an image's data, seen as 32-bit numbers.
 * @param {number} colour
 */
export function pixel(colour, opacity = 255) {
  return new Uint32Array(Uint8Array.of(colour >> 16, colour >> 8, colour, opacity).buffer)[0];
}

/**
 * Live cells' colour, more opaque where they are denser.
 * @param {Overview} overview
 * @param {Theme} theme
 */
export function densityImage({ columns, rows, density }, theme) {
  const image = new ImageData(Math.max(columns, 1), Math.max(rows, 1));
  const [pixels, shares] = [new Uint32Array(image.data.buffer), atob(density)];
  // Far enough out, every block is nearly empty. So the densest one sets the scale.
  let densest = 1;
  for (let index = 0; index < shares.length; index++) densest = Math.max(densest, shares.charCodeAt(index));
  const opacity = (/** @type {number} */ share) => (share ? FAINTEST + (255 - FAINTEST) * Math.sqrt(share / densest) : 0);
  const shades = Uint32Array.from({ length: densest + 1 }, (_, share) => pixel(theme.inks[OWNERLESS], opacity(share)));
  for (let index = 0; index < shares.length; index++) pixels[index] = shades[shares.charCodeAt(index)];
  return image;
}
