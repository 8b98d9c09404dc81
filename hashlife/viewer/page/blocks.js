// From the tree to an image. Each pixel stands for a node of one level, which is called a block.
//
// Blocks are handled in squares of 16 by 16. Such a square is a node too, so a square that recurs is
// worked out once, and an empty square costs nothing.

/** @typedef {import("./quadtree.js").Quadtree} Quadtree */
/** @typedef {import("./quadtree.js").Square} Square */
/** A node's colour, with red in the lowest byte. @typedef {(node: number) => number} Ink */
/** @typedef {{x: number, y: number, node: number}} Block */

export const SQUARE_LEVEL = 4;
export const SQUARE_SIDE = 1 << SQUARE_LEVEL;

const FAINTEST = 0.4; // how much of its colour the emptiest live block still has
const SHADES_PER_HALVING = 16;
/** A block's opacity, by how far its population is below the fullest block's. */
const OPACITIES = Uint8Array.from({ length: 256 }, (_, shade) =>
  Math.round(255 * (FAINTEST + (1 - FAINTEST) * Math.sqrt(2 ** (-shade / SHADES_PER_HALVING)))),
);
/** With no more live blocks than this, 3 by 3 squares hold just a thin line or two. */
const HAIRLINE = 10 * SQUARE_SIDE;
/** So few live blocks may be a single small object, which can straddle four of them. */
const LONE = 4;
const LONE_REACH = 3; // how many squares round a lone object must be empty

export class BlockImage {
  /**
   * @param {Quadtree} tree
   * @param {Square[]} squares The live ones.
   * @param {number} side Of a square's node, in blocks. It is less than SQUARE_SIDE for a small tree.
   * @param {number} columns Of squares.
   * @param {number} rows
   */
  constructor(tree, squares, side, columns, rows) {
    this.tree = tree;
    this.squares = squares;
    this.columns = columns;
    this.width = columns * SQUARE_SIDE;
    this.image = new ImageData(this.width, rows * SQUARE_SIDE);
    this.pixels = new Uint32Array(this.image.data.buffer);
    /** The node of each block. It is filled in only for the first of equal squares. */
    this.nodes = new Int32Array(this.pixels.length);
    /** That first square, by its node. @type {Map<number, Square>} */
    this.originals = new Map();
    /** The number of live blocks in each square. */
    this.counts = new Uint16Array(columns * rows);
    this.logFullest = 0;
    for (const square of squares) {
      const original = this.originals.get(square.node);
      if (!original) this.originals.set(square.node, square);
      this.counts[square.row * columns + square.column] = original
        ? this.counts[original.row * columns + original.column]
        : this.fill(square.node, this.startOf(square), side);
    }
  }

  /** The pixels round the live squares, with a margin for thickened lines. */
  paintedPart() {
    const { squares } = this;
    const [[x, width], [y, height]] = /** @type {const} */ (["column", "row"]).map((axis) => {
      const first = squares.reduce((least, square) => Math.min(least, square[axis]), Infinity);
      const last = squares.reduce((most, square) => Math.max(most, square[axis]), 0);
      return [first * SQUARE_SIDE - 2, (last + 1 - first) * SQUARE_SIDE + 4];
    });
    return { x, y, width, height };
  }

  /** The index of a square's first pixel. @param {Square} square */
  startOf(square) {
    return (square.row * this.width + square.column) * SQUARE_SIDE;
  }

  /** @param {Square} square */
  startOfOriginal(square) {
    return this.startOf(this.originals.get(square.node) ?? square);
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

  /** The number of live blocks within so many squares of one. @param {Square} square @param {number} reach */
  countAround({ column, row }, reach) {
    let count = 0;
    for (let x = Math.max(0, column - reach); x <= column + reach && x < this.columns; x++) {
      for (let y = row - reach; y <= row + reach; y++)
        count += this.counts[y * this.columns + x] ?? 0;
    }
    return count;
  }

  /** @param {Square} square @returns {Block[]} */
  liveBlocks(square) {
    const start = this.startOfOriginal(square);
    const blocks = [];
    for (let y = 0; y < SQUARE_SIDE; y++) {
      for (let x = 0; x < SQUARE_SIDE; x++) {
        const node = this.nodes[start + y * this.width + x];
        if (node)
          blocks.push({
            x: square.column * SQUARE_SIDE + x,
            y: square.row * SQUARE_SIDE + y,
            node,
          });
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
    for (const square of this.squares) {
      const [start, original] = [this.startOf(square), this.startOfOriginal(square)];
      for (let row = 0; row < SQUARE_SIDE * width; row += width) {
        for (let at = row; at < row + SQUARE_SIDE; at++) {
          pixels[start + at] =
            start === original ? color(nodes[start + at]) : pixels[original + at];
        }
      }
    }
  }

  /** Makes lines that are one block thin into bold ones. @param {Ink} ink */
  thickenHairlines(ink) {
    const { pixels, width } = this;
    for (const square of this.squares) {
      if (this.countAround(square, 1) > HAIRLINE) continue;
      for (const { x, y, node } of this.liveBlocks(square)) {
        const at = y * width + x;
        pixels[at] = ink(node) | (OPACITIES[0] << 24);
        for (const step of [x ? -1 : 0, x < width - 1 ? 1 : 0, -width, width]) {
          if (pixels[at + step] === 0) pixels[at + step] = ink(node) | (OPACITIES[255] << 24);
        }
      }
    }
  }

  /** The live blocks that are so isolated that a single pixel would be overlooked. */
  loneBlocks() {
    return this.squares
      .filter((square) => [0, LONE_REACH].every((reach) => this.countAround(square, reach) <= LONE))
      .flatMap((square) => this.liveBlocks(square));
  }
}
