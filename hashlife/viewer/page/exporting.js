// The generation on show as the text of a file, with its position, generation and rule.
import { macrocellNodes } from "./macrocell.js";

/** @typedef {import("./contents.js").Contents} Contents */
/** @typedef {import("./quadtree.js").Quadtree} Quadtree */
/** @typedef {import("./timeline.js").Shown} Shown */

const RLE_LINE_LENGTH = 70;
const CELLS_BETWEEN_YIELDS = 1024;

/**
 * RLE if the pattern is small, and macrocell if not.
 * @param {Contents} contents @param {Shown} frame
 * @returns {Generator<void, {format: "RLE" | "macrocell", text: string}>}
 */
export function* exported(contents, frame) {
  const { fileParts, grid, limits, rule, states, tree } = contents;
  const { bounds, generation, population } = frame;
  const isSmall =
    population <= limits.rleCells &&
    bounds.width <= limits.rleSide &&
    bounds.height <= limits.rleSide;
  // A reader of RLE drops the cells of a pattern that is larger than its grid.
  const fitsGrid = !grid || (bounds.width <= grid.width && bounds.height <= grid.height);
  if (isSmall && fitsGrid && fileParts.rle !== undefined) {
    const [width, height] = population ? [bounds.width, bounds.height] : [0, 0];
    const position = `#CXRLE Pos=${bounds.x},${bounds.y} Gen=${generation}\n`;
    const header = `${position}${fileParts.comments}x = ${width}, y = ${height}, rule = ${rule}\n`;
    const runs = yield* rleRuns(tree, frame, states);
    return { format: "RLE", text: header + runs + fileParts.rle };
  }
  if (fileParts.macrocell === undefined) throw new Error("No file can hold this page's rule.");
  // Golly's algorithms for rule files read no drawn leaves, even under two states.
  const { nodes, level } = yield* macrocellNodes(tree, frame, states === 2 && !fileParts.macrocell);
  // The root's level lets our reader refuse a text that has lost its last lines.
  const heading = nodes ? `[M2] (hashlife, level ${level})` : "[M2] (hashlife)";
  const header = `${heading}\n#R ${rule}\n#G ${generation}\n${fileParts.comments}`;
  return { format: "macrocell", text: header + fileParts.macrocell + nodes };
}

/**
 * The rows that have live cells, from the top. Positions are from the corner of the frame's bounds.
 * It cuts the root into ever thinner strips, and leaves out the empty nodes of each.
 * @param {Quadtree} tree @param {Shown} frame
 */
function* liveRows(tree, { root, bounds }) {
  const whole = root.node ? [{ node: root.node, x: root.x - bounds.x }] : [];
  const strips = [{ level: root.level, y: root.y - bounds.y, parts: whole }];
  for (let strip = strips.pop(); strip; strip = strips.pop()) {
    const { level, y, parts } = strip;
    if (!level) yield strip;
    const half = 1n << BigInt(level - 1);
    for (const west of level ? [2, 0] : []) {
      const halves = [];
      for (const { node, x } of parts) {
        if (tree.child(node, west)) halves.push({ node: tree.child(node, west), x });
        if (tree.child(node, west + 1))
          halves.push({ node: tree.child(node, west + 1), x: x + half });
      }
      if (halves.length) strips.push({ level: level - 1, y: west ? y + half : y, parts: halves });
    }
  }
}

/** RLE's letters for a state: A to X, then pA to pX, and so on. @param {number} state */
function stateLetters(state) {
  const prefix = state > 24 ? "pqrstuvwxy"[Math.floor((state - 25) / 24)] : "";
  return prefix + String.fromCharCode(65 + ((state - 1) % 24));
}

/** @param {Quadtree} tree @param {Shown} frame @param {number} states */
function* rleRuns(tree, frame, states) {
  const lines = [""];
  const add = (/** @type {bigint} */ count, /** @type {string} */ tag) => {
    const item = count > 1n ? count + tag : tag.repeat(Number(count));
    if (lines[lines.length - 1].length + item.length > RLE_LINE_LENGTH) lines.push("");
    lines[lines.length - 1] += item;
  };
  let lastY = 0n;
  for (const { y, parts } of liveRows(tree, frame)) {
    add(y - lastY, "$");
    lastY = y;
    let [runStart, runEnd] = [0n, 0n];
    for (const [index, { node: state, x }] of parts.entries()) {
      if (x > runEnd) {
        add(x - runEnd, states > 2 ? "." : "b");
        runStart = x;
      }
      runEnd = x + 1n;
      const next = parts[index + 1];
      if (next?.x !== runEnd || next.node !== state) {
        add(runEnd - runStart, states > 2 ? stateLetters(state) : "o");
        runStart = runEnd;
      }
      if (index % CELLS_BETWEEN_YIELDS === 0) yield;
    }
  }
  add(1n, "!");
  return `${lines.join("\n")}\n`;
}
