// A table of nodes in which equal nodes are stored once. All of HashLife's speed comes from that.
//
// A node is a number. 0 is an empty square of any size, and 1 to 255 are single cells in those
// states. Every other node has four children, which have lower numbers than it has. A node of
// level n is 2^n cells a side.

export const STATES = 256;

/** A table has no room for another node. */
export class TableFull extends Error {}

/** The browser throws a RangeError when it can't make an array or a string. @param {unknown} error */
export function isOutOfMemory(error) {
  return error instanceof TableFull || error instanceof RangeError;
}

export class NodeTable {
  /** @param {number} capacity The most nodes. Memory is only taken up as they are added. */
  constructor(capacity) {
    this.capacity = capacity;
    this.size = STATES;
    /** For each node: nw, ne, sw and se. */
    this.children = new Int32Array(4 * capacity);
    /** A hash table, with linear probing, from four children to their node. */
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * capacity)));
  }

  /**
   * The node that has these children.
   * @param {number} nw @param {number} ne @param {number} sw @param {number} se
   */
  join(nw, ne, sw, se) {
    if (!(nw | ne | sw | se)) return 0;
    const { children, slots } = this;
    const mask = slots.length - 1;
    const north = Math.imul(nw, 0x9e3779b1) + Math.imul(ne, 0x85ebca77);
    const hash = (north + Math.imul(sw, 0xc2b2ae3d) + Math.imul(se, 0x27d4eb2f)) | 0;
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (; slots[slot]; slot = (slot + 1) & mask) {
      const at = 4 * slots[slot];
      const isNorthEqual = children[at] === nw && children[at + 1] === ne;
      if (isNorthEqual && children[at + 2] === sw && children[at + 3] === se) return slots[slot];
    }
    if (this.size === this.capacity) throw new TableFull();
    const at = 4 * this.size;
    children[at] = nw;
    children[at + 1] = ne;
    children[at + 2] = sw;
    children[at + 3] = se;
    slots[slot] = this.size;
    return this.size++;
  }

  /** @param {number} node @param {number} which 0 for nw, 1 for ne, 2 for sw and 3 for se. */
  child(node, which) {
    return this.children[4 * node + which];
  }

  /** @param {number} node */
  childrenOf(node) {
    return [this.child(node, 0), this.child(node, 1), this.child(node, 2), this.child(node, 3)];
  }
}
