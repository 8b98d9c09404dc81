// Writes the node lines of a macrocell file.
//
// The format has no position: the south-east quarter of its root always starts at (0, 1). So the
// file's nodes are not the tree's. Each of them lies within a quad, which is 2 by 2 nodes of the
// tree, at an offset that is the same for the whole level. The writer lists the distinct quads from
// the top level down, and then writes a line for each, from the bottom level up.
import { NodeTable, STATES } from "./nodes.js";
import { abs } from "./numbers.js";

/** @typedef {import("./quadtree.js").Quadtree} Quadtree */

const DRAWN_LEVEL = 3; // under two states, each square of 8 by 8 cells is drawn in `.`, `*` and `$`
const QUARTERS = [0, 1, 2, 3];
const QUADS_BETWEEN_YIELDS = 256;

class Quads extends NodeTable {
  /**
   * @param {Quadtree} tree
   * @param {import("./quadtree.js").Cell} offset From the tree's corner to the file's.
   * @param {number} highest The level of the largest nodes.
   */
  constructor(tree, offset, highest) {
    super(2 * tree.capacity);
    this.tree = tree;
    /** The bits of the offset, from the lowest. */
    this.offsetBits = Array.from({ length: highest }, (_, bit) => ({
      x: Number((offset.x >> BigInt(bit)) & 1n),
      y: Number((offset.y >> BigInt(bit)) & 1n),
    }));
  }

  /**
   * The quad that holds one quarter of the file's node in this quad.
   * @param {number} quad @param {number} level @param {number} quarter
   */
  quarterOf(quad, level, quarter) {
    const part = (/** @type {number} */ x, /** @type {number} */ y) =>
      this.tree.child(this.child(quad, (x >> 1) + (y & 2)), (x & 1) + 2 * (y & 1));
    const x = this.offsetBits[level - 1].x + (quarter & 1);
    const y = this.offsetBits[level - 1].y + (quarter >> 1);
    return this.join(part(x, y), part(x + 1, y), part(x, y + 1), part(x + 1, y + 1));
  }

  /**
   * The state of a cell of the file's node in this quad.
   * @param {number} quad @param {number} level @param {number} x @param {number} y
   */
  stateAt(quad, level, x, y) {
    for (let bit = 0; bit < level; bit++) {
      x += this.offsetBits[bit].x << bit;
      y += this.offsetBits[bit].y << bit;
    }
    let node = this.child(quad, (x >> level) + 2 * (y >> level));
    for (let bit = level - 1; bit >= 0; bit--) {
      node = this.tree.child(node, ((x >> bit) & 1) + 2 * ((y >> bit) & 1));
    }
    return node;
  }

  /** The line for 8 by 8 cells, or "" if they are all empty. @param {number} quad */
  drawing(quad) {
    let text = "";
    for (let y = 0; y < 8; y++) {
      for (let x = 0; x < 8; x++) text += this.stateAt(quad, DRAWN_LEVEL, x, y) ? "*" : ".";
      text += "$";
    }
    return text.includes("*") ? text.replace(/\.+\$/g, "$$").replace(/\$+$/, "$$") : "";
  }

  /**
   * The line that lists a node's four children, or "" if they are all empty.
   * @param {number} quad @param {number} level @param {Int32Array} lineNumbers Of the lower quads.
   */
  listing(quad, level, lineNumbers) {
    const children = QUARTERS.map((quarter) =>
      level > 1
        ? lineNumbers[this.quarterOf(quad, level, quarter)]
        : this.stateAt(quad, level, quarter & 1, quarter >> 1),
    );
    return children.some(Boolean) ? `${level} ${children.join(" ")}` : "";
  }
}

/**
 * @param {Quadtree} tree
 * @param {import("./measures.js").Frame} frame
 * @param {boolean} isDrawn Whether the lowest lines are drawings, and not lists of four states.
 */
export function* macrocellNodes(tree, { root, bounds }, isDrawn) {
  const edges = [bounds.x, bounds.x + bounds.width, bounds.y - 1n, bounds.y - 1n + bounds.height];
  const top = Math.max(DRAWN_LEVEL, ...edges.map((edge) => abs(edge).toString(2).length)) + 1;
  const half = 1n << BigInt(top - 1);
  const offset = { x: -half - root.x, y: 1n - half - root.y };
  const [lowest, highest] = [isDrawn ? DRAWN_LEVEL : 1, Math.max(top, root.level)];

  // The first quad is the whole tree, with empty space on the sides where the file's root starts.
  const quads = new Quads(tree, offset, highest);
  let whole = root.node;
  for (let level = root.level; level < highest; level++) whole = tree.join(whole, 0, 0, 0);
  const place = Number(offset.x < 0n) + 2 * Number(offset.y < 0n);
  const [nw, ne, sw, se] = QUARTERS.map((quarter) => (quarter === place ? whole : 0));
  quads.join(nw, ne, sw, se);

  /** The quads of a level are numbered from `ends[level + 1]` up to `ends[level]`. */
  const ends = { [highest + 1]: STATES, [highest]: quads.size };
  for (let level = highest; level > lowest; level--) {
    for (let quad = ends[level + 1]; quad < ends[level]; quad++) {
      // Above the file's top level, only the quarter that leads to the file's root is wanted.
      for (const quarter of level > top ? [0] : QUARTERS) quads.quarterOf(quad, level, quarter);
      if (quad % QUADS_BETWEEN_YIELDS === 0) yield;
    }
    ends[level - 1] = quads.size;
  }

  /** @type {Map<string, number>} */
  const lines = new Map();
  const lineNumbers = new Int32Array(quads.size);
  for (let level = lowest; level <= top; level++) {
    for (let quad = ends[level + 1]; quad < ends[level]; quad++) {
      const isLeaf = isDrawn && level === DRAWN_LEVEL;
      const line = isLeaf ? quads.drawing(quad) : quads.listing(quad, level, lineNumbers);
      if (line && !lines.has(line)) lines.set(line, lines.size + 1);
      lineNumbers[quad] = lines.get(line) ?? 0;
      if (quad % QUADS_BETWEEN_YIELDS === 0) yield;
    }
  }
  return { nodes: [...lines.keys(), ""].join("\n"), level: top };
}
