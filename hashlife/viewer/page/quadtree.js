// The tree of the pattern's cells. It is read from macrocell lines, and grows as the rule is run.
// The page asks it two questions: what lies in a rectangle, and which live cell is near a point.
import { NodeTable, STATES } from "./nodes.js";

/** @typedef {{x: bigint, y: bigint}} Cell */
/** A node, and its top-left cell. @typedef {Cell & {node: number, level: number}} Root */
/**
 * A node, with its position counted in squares of its own size, from the square that holds some
 * chosen cell. So the position is a small number however far the cell is from the origin, and
 * going down the tree needs few BigInts.
 * @typedef {{node: number, column: number, row: number}} Square
 */

const SMALL_SQUARES = 2 ** 16 + 2 ** 4; // there are so many squares of 4 by 4 and of 2 by 2 bits
const CANDIDATES = 16; // squares that the search for a near cell keeps at each level
const FAR = 2 ** 12; // squares

export class Quadtree extends NodeTable {
  /**
   * @param {string[]} lines The node lines of a two-state macrocell file. The last is the root.
   * @param {number} patchLevel In the lines, a cell is a square of 2^patchLevel bits a side, which
   *   holds the bits of the cell's state in reading order.
   * @param {number} spareNodes How many nodes can be added to those of the lines.
   */
  constructor(lines, patchLevel, spareNodes) {
    super(STATES + SMALL_SQUARES + lines.length + spareNodes);
    /** The node for each square of 4 by 4 bits, which are in reading order from the lowest. */
    this.fourByFour = this.smallSquares(patchLevel);
    const nodeOfLine = new Int32Array(lines.length + 1);
    const childrenOn = (/** @type {string} */ line) =>
      line
        .split(" ")
        .slice(1)
        .map((number) => nodeOfLine[+number]);
    lines.forEach((line, index) => {
      const [nw, ne, sw, se] = line[0] < "0" ? this.quartersOf(line) : childrenOn(line);
      nodeOfLine[index + 1] = this.join(nw, ne, sw, se);
    });
    this.top = nodeOfLine[lines.length];
    /** The nodes below this number came with the page, and are never dropped or renumbered. */
    this.savedNodes = this.size;

    // These two are filled in by measures.js, and only for nodes that are shown.
    /** Exact below 2^53, and 0 for a node that has not been measured. */
    this.populations = new Float64Array(this.capacity).fill(1, 1, STATES);
    /** Populations reach 2^20000, far past a float, so the painter uses their logarithms. */
    this.logPopulations = new Float64Array(this.capacity).fill(-Infinity, 0, 1);
  }

  /** @param {number} patchLevel */
  smallSquares(patchLevel) {
    const twoByTwo = Int32Array.from({ length: 16 }, (_, bits) =>
      patchLevel ? bits : this.join(bits & 1, (bits >> 1) & 1, (bits >> 2) & 1, bits >> 3),
    );
    const corner = (/** @type {number} */ bits) => twoByTwo[(bits & 0b11) | ((bits >> 2) & 0b1100)];
    return new Int32Array(2 ** 16).map((_, bits) =>
      patchLevel === 2
        ? bits
        : this.join(corner(bits), corner(bits >> 2), corner(bits >> 8), corner(bits >> 10)),
    );
  }

  /** @param {string} drawing 8 by 8 bits, where `*` is 1, `.` is 0 and `$` ends a row. */
  quartersOf(drawing) {
    const quarters = [0, 0, 0, 0];
    for (let index = 0, x = 0, y = 0; index < drawing.length; index++, x++) {
      if (drawing[index] === "$") [x, y] = [-1, y + 1];
      if (drawing[index] !== "*") continue;
      quarters[(y >> 2) * 2 + (x >> 2)] |= 1 << ((y & 3) * 4 + (x & 3));
    }
    return quarters.map((bits) => this.fourByFour[bits]);
  }

  /**
   * Drops the nodes that neither came with the page nor lie under these roots. The remaining nodes
   * slide down into the gaps, so each root is given its node's new number.
   * @param {Root[]} roots
   */
  collectGarbage(roots) {
    const { children, populations, logPopulations, savedNodes, size } = this;
    // This first marks the nodes to keep, and then holds their new numbers.
    const kept = new Int32Array(size).fill(1, 0, savedNodes);
    for (const root of roots) kept[root.node] = 1;
    for (let node = size - 1; node >= savedNodes; node--) {
      if (kept[node]) for (let at = 4 * node; at < 4 * node + 4; at++) kept[children[at]] = 1;
    }
    for (let node = 0; node < STATES; node++) kept[node] = node;
    this.slots.fill(0);
    this.size = STATES;
    for (let node = STATES, at = 4 * STATES; node < size; node++, at += 4) {
      if (!kept[node]) continue;
      kept[node] = this.join(
        kept[children[at]],
        kept[children[at + 1]],
        kept[children[at + 2]],
        kept[children[at + 3]],
      );
      populations[kept[node]] = populations[node];
      logPopulations[kept[node]] = logPopulations[node];
    }
    populations.fill(0, this.size, size);
    for (const root of new Set(roots)) root.node = kept[root.node];
  }

  /**
   * The live children of some squares.
   * @param {Square[]} squares
   * @param {Cell} chosen The cell from which squares are placed, counted from the root's corner.
   * @param {number} level The children's.
   */
  split(squares, chosen, level) {
    const left = Number((chosen.x >> BigInt(level)) & 1n);
    const up = Number((chosen.y >> BigInt(level)) & 1n);
    const parts = [];
    for (const { node, column, row } of squares) {
      for (let child = 0; child < 4; child++) {
        const part = this.children[4 * node + child];
        if (!part) continue;
        const [right, down] = [child & 1, child >> 1];
        parts.push({ node: part, column: 2 * column + right - left, row: 2 * row + down - up });
      }
    }
    return parts;
  }

  /**
   * The live squares of a level that overlap a rectangle of so many columns and rows of them.
   * @param {Root} root
   * @param {Cell} corner A cell in the rectangle's first square.
   * @param {number} level At most the root's.
   * @param {number} columns
   * @param {number} rows
   */
  squaresIn(root, corner, level, columns, rows) {
    const chosen = { x: corner.x - root.x, y: corner.y - root.y };
    const [column, row] = [chosen.x, chosen.y].map((at) => -Number(at >> BigInt(root.level)));
    let squares = root.node ? [{ node: root.node, column, row }] : [];
    for (let above = root.level - level; ; above--) {
      // The rectangle may start anywhere in a larger square, so it can reach into one more.
      const last = (/** @type {number} */ count) =>
        above ? Math.floor(count / 2 ** above) + 1 : count - 1;
      const [right, bottom] = [last(columns), last(rows)];
      squares = squares.filter(
        ({ column, row }) => column >= 0 && column <= right && row >= 0 && row <= bottom,
      );
      if (!above || !squares.length) return squares;
      squares = this.split(squares, chosen, level + above - 1);
    }
  }

  /**
   * The live cell that is nearest to a cell, or almost so. The search follows only a few squares of
   * each level, because on a line of 10^18 cells, millions of squares are almost equally near.
   * @param {Root} root Which is not empty.
   * @param {Cell} cell Within the root's square.
   * @returns {Cell}
   */
  nearest(root, cell) {
    const chosen = { x: cell.x - root.x, y: cell.y - root.y };
    const distance = (/** @type {Square} */ square) => square.column ** 2 + square.row ** 2;
    let squares = [{ node: root.node, column: 0, row: 0 }];
    for (let level = root.level - 1; level >= 0; level--) {
      squares = this.split(squares, chosen, level).sort((a, b) => distance(a) - distance(b));
      squares = squares.slice(0, CANDIDATES);
      if (distance(squares[0]) < FAR ** 2) continue;
      // The positions double at each level, and would overflow. So the chosen cell moves halfway
      // towards the nearest square, which keeps them small and leaves that square the nearest.
      const [columns, rows] = [squares[0].column >> 1, squares[0].row >> 1];
      chosen.x += BigInt(columns) << BigInt(level);
      chosen.y += BigInt(rows) << BigInt(level);
      for (const square of squares) {
        square.column -= columns;
        square.row -= rows;
      }
    }
    const { column, row } = squares[0];
    return { x: root.x + chosen.x + BigInt(column), y: root.y + chosen.y + BigInt(row) };
  }
}
