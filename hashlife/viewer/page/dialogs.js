// The three dialogs: About, Go to, and Download.
import { dialog, element, input, showIf, write } from "./dom.js";
import { exported } from "./exporting.js";
import { isOutOfMemory } from "./nodes.js";
import { briefly, inFull, parseInteger } from "./numbers.js";
import { inSlices } from "./slices.js";

/** @typedef {import("./contents.js").Contents} Contents */
/** @typedef {import("./explorer.js").Explorer} Explorer */
/** @typedef {import("./player.js").Player} Player */

const WRAPPED_FROM = 50; // characters; a comment's line that is shorter was ended on purpose
const PREVIEW_CHARACTERS = 2000;
const NOT_A_NUMBER = "That is not a whole number of up to 4,000 digits.";

/**
 * The comments, as text and elements. A line break that only wraps a sentence is put in an element
 * of its own, which the style turns into a space on a screen too narrow for the author's lines.
 * @param {string[]} comments
 */
function commentParts(comments) {
  const lines = comments.join("\n").split("\n");
  const isProse = (/** @type {string} */ line) =>
    /^\S/.test(line) && /\p{L}{2}/u.test(line) && !/\S {3}/.test(line);
  return lines.flatMap((line, index) => {
    const next = lines[index + 1];
    if (next === undefined) return [line];
    const isWrapped =
      line.length >= WRAPPED_FROM &&
      isProse(line) &&
      isProse(next) &&
      !/^([-*•]|\d+[.)]) /.test(next);
    return [
      line,
      isWrapped ? Object.assign(document.createElement("span"), { textContent: "\n" }) : "\n",
    ];
  });
}

export class AboutDialog {
  /** @param {Contents} contents @param {Player} player */
  constructor({ colors, comments, introduction, rule, title }, player) {
    this.player = player;
    write({ "about-name": title, "about-rule": rule, "about-life": introduction });
    for (const part of commentParts(comments)) element("comments").append(part);
    colors.forEach((color, state) => {
      const swatch = element("legend").appendChild(document.createElement("li"));
      swatch.textContent = String(state);
      swatch.style.setProperty("--swatch", color);
    });
    showIf({ states: colors.length, comments: comments.length });
  }

  open() {
    this.player.stop();
    const { generation, population } = this.player.timeline.frame;
    const live = population - this.player.timeline.onlyMarked;
    for (const [name, number] of Object.entries({ generation, population: live })) {
      // A long number may break between its groups of digits.
      const groups = inFull(number).split(/(?=\b\d)/);
      const parts = groups.flatMap((group) => [group, document.createElement("wbr")]);
      element(`exact-${name}`).replaceChildren(...parts);
    }
    dialog("about").showModal();
  }
}

export class GoToDialog {
  /** @param {Explorer} explorer @param {Player} player */
  constructor(explorer, player) {
    this.explorer = explorer;
    this.player = player;
    showIf({ when: player.timeline.life });
    element("when").addEventListener("submit", (event) => this.goToGeneration(event));
    element("where").addEventListener("submit", (event) => this.goToCell(event));
  }

  /** @param {import("./quadtree.js").Cell} cell To offer. @param {string} focus A field's id. */
  open(cell, focus) {
    const { generation, root } = this.explorer.frame;
    input("x").value = String(cell.x);
    input("y").value = String(cell.y);
    input("wanted").value =
      briefly(generation)[0] === "≈" ? String(generation) : briefly(generation);
    showIf({ sides: root.node, complaint: false, "when-complaint": false });
    dialog("go-to").showModal();
    this.select(this.player.timeline.life ? focus : "x");
  }

  /** @param {string} id */
  select(id) {
    input(id).focus();
    input(id).select();
  }

  /** @param {SubmitEvent} event */
  goToGeneration(event) {
    const ahead = event.submitter?.dataset.ahead;
    const generation = parseInteger(
      ahead ? `${this.explorer.frame.generation}+${ahead}` : input("wanted").value,
    );
    const complaint =
      generation === null ? NOT_A_NUMBER : this.player.timeline.obstacleTo(generation);
    if (generation !== null && !complaint) return void this.player.goTo(generation);
    event.preventDefault();
    write({ "when-complaint": complaint });
    showIf({ "when-complaint": true });
    this.select("wanted");
  }

  /** @param {SubmitEvent} event */
  goToCell(event) {
    const [x, y] = ["x", "y"].map((id) => parseInteger(input(id).value));
    const typed = x === null || y === null ? null : { x, y };
    const cell = this.explorer.frame.outermost[event.submitter?.dataset.side ?? ""] ?? typed;
    if (cell) {
      this.explorer.mark(cell);
      return this.explorer.showCell(cell);
    }
    event.preventDefault();
    write({ complaint: NOT_A_NUMBER });
    showIf({ complaint: true });
    this.select(x === null ? "x" : "y");
  }
}

/**
 * The text is made when the dialog opens, because a browser allows a copy or a download only in
 * direct answer to a click.
 */
export class DownloadDialog {
  /** @param {Contents} contents @param {Player} player */
  constructor(contents, player) {
    this.contents = contents;
    this.player = player;
    this.text = "";
    this.file = document.createElement("a");
    element("download").addEventListener("click", () => this.file.click());
    element("copy").addEventListener("click", () => this.copy());
  }

  async open() {
    const { contents, player } = this;
    const signal = player.stop();
    const { frame } = player.timeline;
    // Closing the dialog stops the writing, unless another job has taken its place already.
    dialog("export").onclose = () => signal.aborted || player.stop();
    write({
      "export-title": `Generation ${briefly(frame.generation)} as a file`,
      "export-note": "Writing it…",
    });
    showIf({ "export-ready": false });
    dialog("export").showModal();
    try {
      player.timeline.makeRoomToExport();
      const file = await inSlices(exported(contents, frame), signal);
      if (!file) return dialog("export").close();
      this.offer(file.text, file.format, frame.generation);
    } catch (error) {
      write({ "export-note": isOutOfMemory(error) ? "Memory ran short." : String(error) });
    }
  }

  /** @param {string} text @param {string} format @param {bigint} generation */
  offer(text, format, generation) {
    const blob = new Blob([text], { type: "application/octet-stream" });
    const stem = this.contents.title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    const digits = String(generation).replace(/0{6,}$/, (zeros) => `e${zeros.length}`);
    URL.revokeObjectURL(this.file.href);
    this.text = text;
    this.file.href = URL.createObjectURL(blob);
    this.file.download = `${stem}-${digits.length > 40 ? "later" : digits}.${format === "RLE" ? "rle" : "mc"}`;
    const size = `${inFull(BigInt(Math.ceil(blob.size / 1024)))} kB`;
    write({
      "export-note": `It is ${size} of ${format}, which hashlife and Golly can open. It holds every cell, with the position, generation and rule.`,
      preview: text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}…` : text,
      copy: "Copy",
    });
    showIf({ "export-ready": true });
    element("download").focus();
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.text);
      write({ copy: "Copied" });
    } catch {
      write({ "export-note": "The browser won't let this page copy. Download the file instead." });
    }
  }
}
