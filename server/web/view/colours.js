// The same colours as in the desktop app, so that players can talk about "the orange cells".

const PLAYERS_ON_DARK = [
  0x56adff, 0xffa61a, 0x32f2b2, 0xff5eb7, 0xffe56a, 0x8a63ff, 0xd9480f, 0x179c8d,
  0xb400c8, 0xa54173, 0xffa5ff, 0xaa8200, 0x006e91, 0xff00fa, 0x00eb00, 0x0ac36e,
  0x6edcfa, 0x8c7d91, 0xff7869, 0xb4cd14, 0x374bff, 0x8c5a32, 0xb9ff0f, 0xb9a0c8,
  0xd278ff, 0xeb006e, 0x237341, 0x4b9600, 0xa5af7d, 0x1982e1, 0xffb9af, 0x7355af,
];
const PLAYERS_ON_LIGHT = [
  0x148cf6, 0xc87700, 0x098c6b, 0x94147b, 0x6a5b04, 0x511cb8, 0x631500, 0x0e424a,
  0xb40aff, 0x5f005a, 0xbe50be, 0xff0532, 0x2d5ae1, 0xf500eb, 0x005500, 0x2878a5,
  0x0000aa, 0x9182b9, 0xcd0069, 0xbe4119, 0x231e64, 0x9b0028, 0x829100, 0x7855aa,
  0x8c69ff, 0xff2d9b, 0x004b96, 0x876969, 0x64415a, 0x0000f5, 0xd2697d, 0x7319ff,
];

/**
 * @typedef {{ wall: number, inks: number[], states?: number[] }} Theme Its inks are for dead cells, ownerless ones, then
 * players. Under a rule with more than two states, a cell has its state's colour and not its owner's.
 */

/** What dying states run through, and WireWorld's tail and wire: on a dark board, and on a light one. */
const FADES = [[0xff8a3c, 0xc83278, 0x463cb4], [0xd23c14, 0xd264be, 0x96aaf0]];
const CIRCUITS = [[0x3c8cff, 0xa86914], [0x1e78f0, 0xe6aa46]];

/** Of a state's colour from the background, summed over the channels. */
const LEAST_DISTANCE = 96;

/** The opacity of a block with any life in it, out of 255. */
const FAINTEST = 130;

/** For the kinds of mark from 1 on: plain, trail, start and boundary. */
export const MARKS = [0xe6465a, 0x3c64e6, 0xf0c828, 0x8c8c96];
export const DEAD = 0;
export const OWNERLESS = 1;

/** @type {Theme} */
export const MIDNIGHT = { wall: 0x5f74a3, inks: [0x0b1020, 0xe4ecf7, ...PLAYERS_ON_DARK] };

const THEMES = new Map([
  ["classic", { wall: 0x87cefa, inks: [0xffffff, 0x000000, ...PLAYERS_ON_LIGHT] }],
  ["neon", { wall: 0xc04cf0, inks: [0x130826, 0x5ff7e0, ...PLAYERS_ON_DARK] }],
  ["chalk", { wall: 0x7c8491, inks: [0x000000, 0xffffff, ...PLAYERS_ON_DARK] }],
]);

/**
 * @param {Settings} settings
 * @returns {Theme}
 */
export function themeOf(settings) {
  const theme = THEMES.get(settings.theme ?? "") ?? MIDNIGHT;
  if (!settings.states) return theme;
  const [dead, live] = theme.inks;
  const side = Number(channels(dead).reduce((sum, channel) => sum + channel) > 382);
  if (settings.rule_table) return { ...theme, states: [dead, ...settings.rule_table.colours.slice(1).map((own) => visible(own, dead, side))] };
  const further = settings.rule === "WireWorld" ? CIRCUITS[side] : fade(FADES[side], settings.states - 2);
  return { ...theme, states: [dead, live, ...further] };
}

/** @param {number} colour */
function channels(colour) {
  return [colour >> 16, (colour >> 8) & 255, colour & 255];
}

/** @param {number[]} parts */
function fromChannels(parts) {
  return parts.reduce((colour, channel) => (colour << 8) | channel);
}

/**
 * A rule table's colours were chosen for another background.
 * @param {number[]} own
 * @param {number} dead
 * @param {number} side 1 on a light board.
 */
function visible(own, dead, side) {
  const distance = channels(dead).reduce((sum, channel, index) => sum + Math.abs(channel - own[index]), 0);
  return fromChannels(distance < LEAST_DISTANCE ? own.map((channel) => Math.floor((3 * channel + (side ? 0 : 255)) / 4)) : own);
}

/**
 * So many colours, from the first of three by way of the middle one to the last. One alone is the middle one.
 * @param {number[]} stops
 * @param {number} count
 */
function fade([first, middle, last], count) {
  const steps = Math.max(count - 1, 1);
  return Array.from({ length: count }, (_, step) => {
    const beyond = 2 * step - (count - 1);
    const [from, to, share] = beyond < 0 ? [first, middle, 2 * step] : [middle, last, beyond];
    const mixed = channels(from).map((channel, index) => Math.floor((channel * (steps - share) + channels(to)[index] * share) / steps));
    return fromChannels(mixed);
  });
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
