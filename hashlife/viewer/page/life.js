// HashLife, for two-state rules on the 3x3 neighbourhood.
//
// The result of a node of level n is its central half, up to 2^(n-2) generations later. Nothing
// outside the node can reach the central half so soon, so a result can be remembered and used
// wherever that node recurs. It is found from the results of nine overlapping squares of half the
// size, which are joined into four squares, whose results are joined in turn.
//
// The recursion must not hold up the page, and a tree can be deeper than the browser's stack. So
// after a burst of work, or at a great depth, it throws. The results that it has finished are
// remembered, so starting again from the top loses almost nothing.

/** @typedef {import("./quadtree.js").Root} Root */
/** The cells at some generation. @typedef {{generation: bigint, root: Root}} Moment */

const LEAF_LEVEL = 3; // 8 by 8 cells
const BURST_RESULTS = 4000; // a few milliseconds' work
const BURST_LEVELS = 200;
const BURST_IS_OVER = Symbol();

/**
 * For each square of 4 by 4 bits, its central 2 by 2 a generation later, moved to the top-left
 * corner. The bits of any square are in reading order, from the lowest.
 * @param {(neighbourhood: number) => number} rule The next state, for each square of 3 by 3 bits.
 */
function tabulate(rule) {
  const next = (/** @type {number} */ bits) =>
    rule((bits & 0o7) | ((bits >> 1) & 0o70) | ((bits >> 2) & 0o700));
  return new Uint8Array(2 ** 16).map(
    (_, bits) =>
      next(bits) | (next(bits >> 1) << 1) | (next(bits >> 4) << 4) | (next(bits >> 5) << 5),
  );
}

/** The 4 by 4 bits midway between two such squares. @param {number} west @param {number} east */
function midwayAcross(west, east) {
  return ((west >> 2) & 0x3333) | ((east << 2) & 0xcccc);
}

/** @param {number} north @param {number} south */
function midwayDown(north, south) {
  return (north >> 8) | ((south & 0xff) << 8);
}

/**
 * The 4 by 4 bits that are made of a table's results for four overlapping squares.
 * @param {Uint8Array} table
 * @param {number} nw @param {number} ne @param {number} sw @param {number} se
 */
function lookUp(table, nw, ne, sw, se) {
  return table[nw] | (table[ne] << 2) | (table[sw] << 8) | (table[se] << 10);
}

export class Life {
  /**
   * @param {import("./quadtree.js").Quadtree} tree
   * @param {string[]} transitions The rule, as the next state of each of the 512 neighbourhoods.
   *   If the background flips each generation, there is one for even generations and one for odd.
   */
  constructor(tree, transitions) {
    this.tree = tree;
    this.tables = transitions.map((states) => tabulate((neighbourhood) => +states[neighbourhood]));
    this.unchanged = tabulate((neighbourhood) => (neighbourhood >> 4) & 1);
    this.bitsOf = new Uint16Array(tree.fourByFour[0xffff] + 1);
    for (const [bits, node] of tree.fourByFour.entries()) this.bitsOf[node] = bits;

    /** The latest result of each node. */
    this.results = new Int32Array(tree.capacity);
    /** The step and the parity that each result is for, as one number. 0 means no result. */
    this.resultKeys = new Uint16Array(tree.capacity);

    // The step in hand is of 2^stepLog2 generations, and starts with the table at `parity`.
    this.stepLog2 = 0;
    this.parity = 0;
    this.burst = { resultsLeft: 0, lowestLevel: 0 };
    /** The nodes at which bursts ended. Each lies under the one before. @type {[number, number][]} */
    this.unfinished = [];
  }

  /** Frees all the memory that these roots don't need. @param {Root[]} roots */
  collectGarbage(roots) {
    this.resultKeys.fill(0, 0, this.tree.size);
    this.tree.collectGarbage(roots);
  }

  /**
   * The cells 2^stepLog2 generations later. It yields after each burst of work.
   * @param {Moment} start @param {number} stepLog2 @returns {Generator<void, Moment>}
   */
  *step({ generation, root }, stepLog2) {
    // Add empty space, until no cell could leave the root during the step.
    let padded = root;
    while (padded.level < stepLog2 + 2 || !this.hasEmptyBorder(padded.node)) {
      padded = this.doubled(padded);
    }
    this.stepLog2 = stepLog2;
    this.parity = Number(generation % BigInt(this.tables.length));
    this.unfinished = [[this.doubled(padded).node, padded.level + 1]];
    let node = 0;
    while (this.unfinished.length) {
      const [deepest, level] = this.unfinished[this.unfinished.length - 1];
      this.burst = { resultsLeft: BURST_RESULTS, lowestLevel: level - BURST_LEVELS };
      try {
        node = this.result(deepest, level);
        this.unfinished.pop();
      } catch (thrown) {
        if (thrown !== BURST_IS_OVER) throw thrown;
      }
      yield;
    }
    return { generation: generation + (1n << BigInt(stepLog2)), root: { ...padded, node } };
  }

  /**
   * The central half of a node, 2^stepLog2 generations later. For a node that is too small for so
   * long a step, it is 2^(level - 2) generations later.
   * @param {number} node @param {number} level @returns {number}
   */
  result(node, level) {
    if (!node) return 0;
    const key = 1 + 2 * Math.min(this.stepLog2, level - 2) + this.parity;
    if (this.resultKeys[node] === key) return this.results[node];
    if (this.burst.resultsLeft-- <= 0 || level < this.burst.lowestLevel) {
      this.unfinished.push([node, level]);
      throw BURST_IS_OVER;
    }
    this.results[node] = level === LEAF_LEVEL ? this.stepLeaf(node) : this.stepBranch(node, level);
    this.resultKeys[node] = key;
    return this.results[node];
  }

  /** @param {number} node @param {number} level */
  stepBranch(node, level) {
    const { tree } = this;
    const [nw, ne, sw, se] = tree.childrenOf(node);
    const nine = [
      nw,
      tree.join(tree.child(nw, 1), tree.child(ne, 0), tree.child(nw, 3), tree.child(ne, 2)),
      ne,
      tree.join(tree.child(nw, 2), tree.child(nw, 3), tree.child(sw, 0), tree.child(sw, 1)),
      this.centre(node),
      tree.join(tree.child(ne, 2), tree.child(ne, 3), tree.child(se, 0), tree.child(se, 1)),
      sw,
      tree.join(tree.child(sw, 1), tree.child(se, 0), tree.child(sw, 3), tree.child(se, 2)),
      se,
    ];
    // A full step is made in two halves. A shorter step is made wholly by the four squares.
    const isFullStep = this.stepLog2 >= level - 2;
    for (let at = 0; at < 9; at++) {
      nine[at] = isFullStep ? this.result(nine[at], level - 1) : this.centre(nine[at]);
    }
    return tree.join(
      this.result(tree.join(nine[0], nine[1], nine[3], nine[4]), level - 1),
      this.result(tree.join(nine[1], nine[2], nine[4], nine[5]), level - 1),
      this.result(tree.join(nine[3], nine[4], nine[6], nine[7]), level - 1),
      this.result(tree.join(nine[4], nine[5], nine[7], nine[8]), level - 1),
    );
  }

  /** As `stepBranch`, for 8 by 8 cells, with bits in place of nodes. @param {number} node */
  stepLeaf(node) {
    const { bitsOf, parity, tables, tree } = this;
    const nw = bitsOf[tree.child(node, 0)];
    const ne = bitsOf[tree.child(node, 1)];
    const sw = bitsOf[tree.child(node, 2)];
    const se = bitsOf[tree.child(node, 3)];
    const north = midwayAcross(nw, ne);
    const south = midwayAcross(sw, se);
    const west = midwayDown(nw, sw);
    const east = midwayDown(ne, se);
    const centre = midwayDown(north, south);
    const first = tables[parity];
    const second = this.stepLog2 ? tables[(parity + 1) % tables.length] : this.unchanged;
    const bits = lookUp(
      second,
      lookUp(first, nw, north, west, centre),
      lookUp(first, north, ne, centre, east),
      lookUp(first, west, centre, sw, south),
      lookUp(first, centre, east, south, se),
    );
    return tree.fourByFour[bits];
  }

  /** The central half of a node. @param {number} node */
  centre(node) {
    const { tree } = this;
    return tree.join(
      tree.child(tree.child(node, 0), 3),
      tree.child(tree.child(node, 1), 2),
      tree.child(tree.child(node, 2), 1),
      tree.child(tree.child(node, 3), 0),
    );
  }

  /** Whether all of a node's live cells are in its central half. @param {number} node */
  hasEmptyBorder(node) {
    return this.surrounded(this.centre(node)) === node;
  }

  /** The node of twice the side that has this node in its centre. @param {number} node */
  surrounded(node) {
    const { tree } = this;
    const [nw, ne, sw, se] = tree.childrenOf(node);
    return tree.join(
      tree.join(0, 0, 0, nw),
      tree.join(0, 0, ne, 0),
      tree.join(0, sw, 0, 0),
      tree.join(se, 0, 0, 0),
    );
  }

  /** The same cells under a root of twice the side. @param {Root} root @returns {Root} */
  doubled({ node, level, x, y }) {
    const half = 1n << BigInt(level - 1);
    return { node: this.surrounded(node), level: level + 1, x: x - half, y: y - half };
  }
}
