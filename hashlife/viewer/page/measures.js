// What must be known of a generation before it is shown: its population, its outermost cells, and
// the population and colour of each of its nodes. The generators yield so that the page stays live.

/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./quadtree.js").Cell} Cell */
/** @typedef {import("./quadtree.js").Quadtree} Quadtree */
/** @typedef {import("./quadtree.js").Root} Root */
/**
 * A generation that is ready to be shown.
 * @typedef {object} Frame
 * @property {bigint} generation
 * @property {Root} root
 * @property {bigint} population Every cell that is not empty.
 * @property {Record<string, Cell>} outermost A live cell on each side: left, top, right and bottom.
 * @property {Box} bounds The smallest box round the live cells. It is 1 by 1 if there are none.
 */

const NODES_BETWEEN_YIELDS = 4096;
/** For each side: the children that touch it, and then the others. */
const CHILDREN_BY_SIDE = {
  left: [
    [0, 2],
    [1, 3],
  ],
  top: [
    [0, 1],
    [2, 3],
  ],
  right: [
    [1, 3],
    [0, 2],
  ],
  bottom: [
    [2, 3],
    [0, 1],
  ],
};

/**
 * @param {Quadtree} tree
 * @param {import("./life.js").Moment} moment
 * @param {Uint32Array | null} colors If given, each node gets the mean colour of its live cells.
 * @returns {Generator<void, Frame>}
 */
export function* measure(tree, { generation, root }, colors) {
  for (let stack = [root.node], visits = 1; root.node && stack.length; visits++) {
    const node = stack[stack.length - 1];
    const children = tree.childrenOf(node);
    const unmeasured = children.find((child) => child && !tree.populations[child]);
    if (unmeasured) stack.push(unmeasured);
    else {
      stack.pop();
      addUpPopulations(tree, node, children);
      if (colors) colors[node] = meanColor(tree, node, colors);
    }
    if (visits % NODES_BETWEEN_YIELDS === 0) yield;
  }
  /** @type {Record<string, Cell>} */
  const outermost = {};
  for (const [side, halves] of Object.entries(CHILDREN_BY_SIDE)) {
    outermost[side] = root.node ? yield* outermostCell(tree, root, halves) : { x: 0n, y: 0n };
  }
  const { left, top, right, bottom } = outermost;
  const bounds = {
    x: left.x,
    y: top.y,
    width: right.x - left.x + 1n,
    height: bottom.y - top.y + 1n,
  };
  return {
    generation,
    root,
    population: yield* exactPopulation(tree, root.node),
    outermost,
    bounds,
  };
}

/** @param {Quadtree} tree @param {number} node @param {number[]} children */
function addUpPopulations({ populations, logPopulations }, node, children) {
  let [population, largest, sum] = [0, -Infinity, 0];
  for (const child of children) population += populations[child];
  populations[node] = population;
  logPopulations[node] = Math.log2(population);
  if (population < Infinity) return;
  for (const child of children) largest = Math.max(largest, logPopulations[child]);
  for (const child of children) sum += 2 ** (logPopulations[child] - largest);
  logPopulations[node] = largest + Math.log2(sum);
}

/** @param {Quadtree} tree @param {number} node @param {Uint32Array} colors Red is the low byte. */
function meanColor(tree, node, colors) {
  let [red, green, blue] = [0.5, 0.5, 0.5];
  for (const child of tree.childrenOf(node)) {
    const share = 2 ** (tree.logPopulations[child] - tree.logPopulations[node]);
    red += share * (colors[child] & 255);
    green += share * ((colors[child] >> 8) & 255);
    blue += share * ((colors[child] >> 16) & 255);
  }
  return red | (green << 8) | (blue << 16);
}

/**
 * Goes down a level at a time, counting how often each node occurs, until it reaches nodes whose
 * populations are small enough to be exact as floats.
 * @param {Quadtree} tree @param {number} top @returns {Generator<void, bigint>}
 */
function* exactPopulation(tree, top) {
  let total = 0n;
  for (let occurrences = new Map([[top, 1n]]); occurrences.size; yield) {
    const below = new Map();
    for (const [node, times] of occurrences) {
      if (Number.isSafeInteger(tree.populations[node])) {
        total += times * BigInt(tree.populations[node]);
        continue;
      }
      for (const child of tree.childrenOf(node)) below.set(child, (below.get(child) ?? 0n) + times);
    }
    occurrences = below;
  }
  return total;
}

/**
 * Goes down a level at a time, keeping one copy of each distinct node in the outermost strip.
 * @param {Quadtree} tree
 * @param {Root} root Which is not empty.
 * @param {number[][]} halves The children that touch the side, and then the others.
 * @returns {Generator<void, Cell>}
 */
function* outermostCell(tree, root, halves) {
  /** @type {Map<number, Cell>} */
  let strip = new Map([[root.node, root]]);
  for (let half = 1n << BigInt(root.level - 1), visits = 1; half; half >>= 1n) {
    const narrower = new Map();
    for (const children of halves) {
      for (const [node, { x, y }] of strip) {
        for (const which of children) {
          const child = tree.child(node, which);
          if (!child || narrower.has(child)) continue;
          narrower.set(child, { x: which & 1 ? x + half : x, y: which & 2 ? y + half : y });
        }
        if (visits++ % NODES_BETWEEN_YIELDS === 0) yield;
      }
      if (narrower.size) break;
    }
    strip = narrower;
  }
  const [cell] = strip.values();
  return cell;
}
