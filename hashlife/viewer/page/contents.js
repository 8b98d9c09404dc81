// Reads what contents.py wrote: a line of JSON, and then one tree of all the generations.
import { Quadtree } from "./quadtree.js";

/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./quadtree.js").Cell} Cell */
/**
 * A saved generation. `onlyMarked` counts the dead cells that a History or Super rule has marked.
 * @typedef {import("./life.js").Moment & {onlyMarked: bigint}} Saved
 */
/**
 * The lines of a pattern's file that are the same at every generation.
 * @typedef {object} FileParts
 * @property {string} comments With the name. They suit both RLE and macrocell.
 * @property {string} [rle] The lines of the rule file, if any. It is missing if RLE can't hold them.
 * @property {string} [macrocell] The same, for macrocell.
 */
/**
 * @typedef {object} Contents
 * @property {string} title
 * @property {string} rule
 * @property {number} states
 * @property {string[] | null} transitions See `Life`. Null, if the page can't run the rule.
 * @property {string} introduction What a newcomer is told.
 * @property {string[]} comments
 * @property {FileParts} fileParts
 * @property {Record<"magnitudeBits" | "spareNodes" | "rleCells" | "rleSide", number>} limits
 * @property {string[]} colors Of each state, as #rrggbb. None, if the rule has no colours.
 * @property {Box | null} grid The cells that exist, if the plane is bounded.
 * @property {Box | null} region What to show at first, if not the whole.
 * @property {Saved[]} frames In order of time.
 * @property {number} first The frame to show at first.
 * @property {number} patchLevel See `Quadtree`.
 * @property {number} level Of the tree that holds all the frames.
 * @property {Cell[]} places Where each frame's root lies in that tree.
 * @property {Quadtree} tree
 */

/** @param {string} hex @returns {bigint} */
function fromHex(hex) {
  return hex[0] === "-" ? -fromHex(hex.slice(1)) : BigInt(`0x${hex}`);
}

/** @param {string} base64 @returns {Promise<Contents>} */
export async function readContents(base64) {
  const packed = atob(base64);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = packed.charCodeAt(index);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lines = (await new Response(unpacked).text()).trimEnd().split("\n");

  /** @type {Contents} */
  const contents = JSON.parse(lines[0], (_, value) => (value?.hex ? fromHex(value.hex) : value));
  contents.tree = new Quadtree(lines.slice(1), contents.patchLevel, contents.limits.spareNodes);
  const all = { node: contents.tree.top, level: contents.level, x: 0n, y: 0n };
  for (const [index, { root }] of contents.frames.entries()) {
    root.node =
      contents.tree.squaresIn(all, contents.places[index], root.level, 1, 1)[0]?.node ?? 0;
  }
  return contents;
}
