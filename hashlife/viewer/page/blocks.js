// From the tree to an image, with a pixel for each node of one level, which is called a block.
//
// Blocks are handled in tiles of 16 by 16. A tile is a node too, so one that recurs is worked out
// once, and an empty one costs nothing.

/** @typedef {import("./quadtree.js").Quadtree} Quadtree */
/** @typedef {import("./quadtree.js").Square} Square */
/** A node's colour, with red in the lowest byte. @typedef {(node: number) => number} Ink */
/** @typedef {{x: number, y: number, node: number}} Block */

export const TILE_LEVEL = 4;
export const TILE = 1 << TILE_LEVEL;

const FAINTEST = 0.4; // how much of its colour the emptiest live block still has
const SHADES_PER_HALVING = 16;
/** A block's opacity, by how far its population is below the fullest block's. */
const OPACITIES = Uint8Array.from({ length: 256 }, (_, shade) =>
  Math.round(255 * (FAINTEST + (1 - FAINTEST) * Math.sqrt(2 ** (-shade / SHADES_PER_HALVING)))),
);
const HAIRLINE = 10 * TILE; // live blocks in 3 by 3 tiles: a line or two across them
const LONE = 4; // live blocks within reach, since one small object can straddle four
const LONE_REACH = 3; // tiles

export class BlockImage {
  /**
   * @param {Quadtree} tree
   * @param {Square[]} tiles The live ones.
   * @param {number} side Of a tile's node, in blocks. It is under TILE if the whole tree is.
   * @param {number} columns Of tiles.
   * @param {number} rows
   */
  constructor(tree, tiles, side, columns, rows) {
    this.tree = tree;
    this.tiles = tiles;
    this.columns = columns;
    this.width = columns * TILE;
    this.image = new ImageData(this.width, rows * TILE);
    this.pixels = new Uint32Array(this.image.data.buffer);
    /** The node of each block. It is filled in only for the first of equal tiles. */
    this.nodes = new Int32Array(this.pixels.length);
    /** That first tile, by its node. @type {Map<number, Square>} */
    this.originals = new Map();
    /** The number of live blocks in each tile. */
    this.counts = new Uint16Array(columns * rows);
    this.logFullest = 0;
    for (const tile of tiles) {
      const original = this.originals.get(tile.node);
      if (!original) this.originals.set(tile.node, tile);
      this.counts[tile.row * columns + tile.column] = original
        ? this.counts[original.row * columns + original.column]
        : this.fill(tile.node, this.startOf(tile), side);
    }
  }

  /** The index of a tile's first pixel. @param {Square} tile */
  startOf(tile) {
    return (tile.row * this.width + tile.column) * TILE;
  }

  /** @param {Square} tile */
  startOfOriginal(tile) {
    return this.startOf(this.originals.get(tile.node) ?? tile);
  }

  /**
   * Notes the blocks of a live node, and counts the live ones.
   * @param {number} node @param {number} start @param {number} side @returns {number}
   */
  fill(node, start, side) {
    if (side === 1) {
      this.nodes[start] = node;
      this.logFullest = Math.max(this.logFullest, this.tree.logPopulations[node]);
      return 1;
    }
    let count = 0;
    for (let child = 0, half = side >> 1; child < 4; child++) {
      const part = this.tree.children[4 * node + child];
      const offset = half * ((child & 1) + (child >> 1) * this.width);
      if (part) count += this.fill(part, start + offset, half);
    }
    return count;
  }

  /** The number of live blocks within so many tiles of one. @param {Square} tile @param {number} reach */
  countAround({ column, row }, reach) {
    let count = 0;
    for (let x = Math.max(0, column - reach); x <= column + reach && x < this.columns; x++) {
      for (let y = row - reach; y <= row + reach; y++)
        count += this.counts[y * this.columns + x] ?? 0;
    }
    return count;
  }

  /** @param {Square} tile @returns {Block[]} */
  liveBlocks(tile) {
    const start = this.startOfOriginal(tile);
    const blocks = [];
    for (let y = 0; y < TILE; y++) {
      for (let x = 0; x < TILE; x++) {
        const node = this.nodes[start + y * this.width + x];
        if (node) blocks.push({ x: tile.column * TILE + x, y: tile.row * TILE + y, node });
      }
    }
    return blocks;
  }

  /** Colours each live block, more strongly the fuller it is. @param {Ink} ink */
  shade(ink) {
    const { nodes, pixels, width, logFullest } = this;
    const color = (/** @type {number} */ node) => {
      const shade = (logFullest - this.tree.logPopulations[node]) * SHADES_PER_HALVING;
      return node && ink(node) | (OPACITIES[Math.min(255, shade) | 0] << 24);
    };
    for (const tile of this.tiles) {
      const [start, original] = [this.startOf(tile), this.startOfOriginal(tile)];
      for (let row = 0; row < TILE * width; row += width) {
        for (let at = row; at < row + TILE; at++) {
          pixels[start + at] =
            start === original ? color(nodes[start + at]) : pixels[original + at];
        }
      }
    }
  }

  /** Makes lines that are one block thin into bold ones. @param {Ink} ink */
  thickenHairlines(ink) {
    const { pixels, width } = this;
    for (const tile of this.tiles) {
      if (this.countAround(tile, 1) > HAIRLINE) continue;
      for (const { x, y, node } of this.liveBlocks(tile)) {
        const at = y * width + x;
        pixels[at] = ink(node) | (OPACITIES[0] << 24);
        for (const step of [x ? -1 : 0, x < width - 1 ? 1 : 0, -width, width]) {
          if (pixels[at + step] === 0) pixels[at + step] = ink(node) | (OPACITIES[255] << 24);
        }
      }
    }
  }

  /** The live blocks that have next to nothing round them. */
  loneBlocks() {
    return this.tiles
      .filter((tile) => [0, LONE_REACH].every((reach) => this.countAround(tile, reach) <= LONE))
      .flatMap((tile) => this.liveBlocks(tile));
  }
}
