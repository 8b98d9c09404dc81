// Which generation is on show, and how the page gets to another one.
import { Life } from "./life.js";
import { measure } from "./measures.js";
import { TableFull } from "./nodes.js";
import { briefly } from "./numbers.js";
import { asPixel } from "./painting.js";

/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./life.js").Moment} Moment */
/** A frame, and what "Show all" shows of it. @typedef {import("./measures.js").Frame & {box: Box}} Shown */

const PROGRESS_MILLISECONDS = 300; // a long jump shows the generation that it has reached so often

/**
 * A box that holds some cells, and the whole of each finite side of a bounded grid.
 * @param {Box} cells @param {import("./contents.js").Contents} contents @returns {Box}
 */
function withGrid(cells, { grid, limits }) {
  const box = { ...cells };
  for (const [start, length] of /** @type {const} */ ([
    ["x", "width"],
    ["y", "height"],
  ])) {
    if (!grid || grid[length] >> BigInt(limits.magnitudeBits)) continue;
    const [cellsEnd, gridEnd] = [cells, grid].map((each) => each[start] + each[length]);
    if (grid[start] < cells[start]) box[start] = grid[start];
    box[length] = cellsEnd - box[start];
    if (gridEnd > cellsEnd) box[length] = gridEnd - box[start];
  }
  return box;
}

export class Timeline {
  /** @param {import("./contents.js").Contents} contents */
  constructor(contents) {
    const { colors, frames, transitions, tree } = contents;
    this.contents = contents;
    this.tree = tree;
    this.saved = frames;
    this.life = transitions && new Life(tree, transitions);
    /** The colour of each node that has been shown, if the rule has more than two states. */
    this.colors = colors.length > 2 ? new Uint32Array(tree.capacity) : null;
    this.colors?.set(colors.map(asPixel));

    const box = { x: 0n, y: 0n, width: 1n, height: 1n };
    const root = { x: 0n, y: 0n, level: 0, node: 0 };
    /** Nothing is on show until the first `travel`. @type {Shown} */
    this.frame = { generation: -1n, root, population: 0n, outermost: {}, bounds: box, box };
    this.onFrame = () => {};
  }

  /** How many cells of the frame are dead, but marked by a History or Super rule. */
  get onlyMarked() {
    return this.saved[this.savedIndex(this.frame.generation)].onlyMarked;
  }

  /** The index of the last saved generation that is not after this one, or -1. @param {bigint} generation */
  savedIndex(generation) {
    const after = this.saved.findIndex((moment) => moment.generation > generation);
    return (after < 0 ? this.saved.length : after) - 1;
  }

  /** Why the page can't show a generation, or "" if it can. @param {bigint} generation */
  obstacleTo(generation) {
    const start = this.saved[this.savedIndex(generation)];
    if (!start) return `This page starts at generation ${briefly(this.saved[0].generation)}.`;
    if (start.generation === generation) return "";
    if (!this.life) return `This page doesn't hold generation ${briefly(generation)}.`;
    const bits = this.contents.limits.magnitudeBits;
    return generation >> BigInt(bits) ? `A generation must be less than 2^${bits}.` : "";
  }

  /**
   * Shows a generation to which there is no obstacle. It throws `TableFull` if memory runs short.
   *
   * The steps start short and double, so that a hard pattern shows progress and can be stopped
   * part of the way. When memory fills up, the garbage is collected and the steps get shorter.
   * @param {bigint} target
   * @param {number} stepLog2 The first step is of up to 2^stepLog2 generations.
   */
  *travel(target, stepLog2 = 0) {
    const { life, tree } = this;
    /** @type {Moment} */
    let now = this.saved[this.savedIndex(target)];
    if (now.generation < this.frame.generation && this.frame.generation <= target) now = this.frame;
    let [shownAt, isJustCollected] = [performance.now(), false];
    while (life && now.generation < target) {
      const sizeBefore = tree.size;
      while ((target - now.generation) % (1n << BigInt(stepLog2))) stepLog2--;
      try {
        now = yield* life.step(now, stepLog2);
      } catch (error) {
        if (!(error instanceof TableFull)) throw error;
        if (isJustCollected && !stepLog2) {
          yield* this.show(now);
          life.collectGarbage([now.root]);
          throw error;
        }
        life.collectGarbage([now.root, this.frame.root]);
        stepLog2 = isJustCollected ? stepLog2 >> 1 : Math.max(0, stepLog2 - 1);
        isJustCollected = true;
        continue;
      }
      isJustCollected = false;
      const hasRoomToDouble = 4 * (tree.size - sizeBefore) < tree.capacity - tree.savedNodes;
      if (hasRoomToDouble) stepLog2++;
      if (performance.now() - shownAt > PROGRESS_MILLISECONDS && now.generation < target) {
        yield* this.show(now);
        shownAt = performance.now();
      }
    }
    yield* this.show(now);
  }

  /** Writing a file adds up to a node for each level, for which a jump may have left no room. */
  makeRoomToExport() {
    const isTight = this.tree.capacity - this.tree.size < 2 * this.contents.limits.magnitudeBits;
    if (isTight) this.life?.collectGarbage([this.frame.root]);
  }

  /** @param {Moment} moment */
  *show(moment) {
    const frame = yield* measure(this.tree, moment, this.colors);
    this.frame = { ...frame, box: withGrid(frame.bounds, this.contents) };
    this.onFrame();
  }
}
