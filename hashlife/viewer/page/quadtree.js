// The quadtree, and the two questions that the page asks of it: what lies in a rectangle, and
// which live cell is near a point.
//
// A node is a number. 0 is an empty square of any size, 1 to 255 are single cells in those states,
// and the rest have four children. A node of level n is 2^n cells a side.

/** @typedef {{x: bigint, y: bigint}} Cell */
/** A node, and its top-left cell. @typedef {Cell & {node: number, level: number}} Root */
/**
 * A node, placed by how many squares of its size it lies from the one that holds some chosen cell.
 * These numbers stay small at any magnitude, so that a descent needs few BigInts.
 * @typedef {{node: number, column: number, row: number}} Square
 */

const STATES = 256;
const PARTS_OF_LEAVES = 2 ** 16 + 2 ** 4; // every square of 4 by 4 and of 2 by 2 cells
const CANDIDATES = 16; // squares that the search for a near cell keeps at each level
const FAR = 2 ** 12; // squares

export class Quadtree {
  /**
   * @param {string[]} lines The node lines of a two-state macrocell file. The last is the root.
   * @param {number} patchLevel In them a cell is a square of 2^patchLevel bits a side, which holds
   *   the bits of its state in reading order.
   */
  constructor(lines, patchLevel) {
    this.patchLevel = patchLevel;
    const capacity = STATES + PARTS_OF_LEAVES + lines.length;
    /** For each node: nw, ne, sw and se. */
    this.children = new Int32Array(4 * capacity);
    /** Populations reach 2^20000, far past a float, so their logarithms are kept. */
    this.logPopulations = new Float64Array(capacity).fill(-Infinity, 0, 1);
    this.size = STATES;
    /** @type {Map<number, number>} */
    this.leafParts = new Map();

    const nodeOfLine = new Int32Array(lines.length + 1);
    const childrenOn = (/** @type {string} */ line) =>
      line
        .split(" ")
        .slice(1)
        .map((number) => nodeOfLine[+number]);
    lines.forEach((line, index) => {
      const children = line[0] < "0" ? this.quartersOf(line) : childrenOn(line);
      nodeOfLine[index + 1] = this.add(children);
    });
    this.top = nodeOfLine[lines.length];
  }

  /** @param {number[]} children */
  add(children) {
    let [most, sum] = [-Infinity, 0];
    for (const child of children) most = Math.max(most, this.logPopulations[child]);
    for (const child of children) sum += 2 ** (this.logPopulations[child] - most);
    this.children.set(children, 4 * this.size);
    this.logPopulations[this.size] = most + Math.log2(sum);
    return this.size++;
  }

  /** @param {string} drawing 8 by 8 bits, where `*` is 1, `.` is 0 and `$` ends a row. */
  quartersOf(drawing) {
    const quarters = [0, 0, 0, 0];
    for (let index = 0, x = 0, y = 0; index < drawing.length; index++, x++) {
      if (drawing[index] === "$") [x, y] = [-1, y + 1];
      if (drawing[index] !== "*") continue;
      quarters[(y >> 2) * 2 + (x >> 2)] |= 1 << ((y & 3) * 4 + (x & 3));
    }
    return quarters.map((bits) => this.leafPart(bits, 2));
  }

  /**
   * The node for a small square of bits, which are in reading order.
   * @param {number} bits @param {number} level @returns {number}
   */
  leafPart(bits, level) {
    if (!bits || level === this.patchLevel) return bits;
    let node = this.leafParts.get(4 * bits + level);
    if (!node) {
      const parts =
        level === 2
          ? [0, 2, 8, 10].map(
              (start) => ((bits >> start) & 0b11) | ((bits >> (start + 2)) & 0b1100),
            )
          : [0, 1, 2, 3].map((start) => (bits >> start) & 1);
      node = this.add(parts.map((part) => this.leafPart(part, level - 1)));
      this.leafParts.set(4 * bits + level, node);
    }
    return node;
  }

  /**
   * For each node, the mean colour of its live cells.
   * @param {number[]} colors Of each state, with red in the lowest byte.
   */
  meanColors(colors) {
    const means = new Uint32Array(this.size);
    means.set(colors);
    for (let node = STATES; node < this.size; node++) {
      let [red, green, blue] = [0.5, 0.5, 0.5];
      for (const child of this.children.subarray(4 * node, 4 * node + 4)) {
        const share = 2 ** (this.logPopulations[child] - this.logPopulations[node]);
        red += share * (means[child] & 255);
        green += share * ((means[child] >> 8) & 255);
        blue += share * ((means[child] >> 16) & 255);
      }
      means[node] = red | (green << 8) | (blue << 16);
    }
    return means;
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
   * The live cell that is nearest to a cell, or almost so: only a few squares of each level are
   * followed, since a line of 10^18 cells has millions that are all but equally near.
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
      // Go half of the way there. That keeps the numbers small, and the direction as it was.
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
