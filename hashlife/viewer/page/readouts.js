// The words and numbers round the cells, and the state of the controls.
import { element, input, showIf, write } from "./dom.js";
import { bothEnds, briefly, log2 } from "./numbers.js";

const SCALE_BAR_PIXELS = 120; // at most
const ROUNDED_FROM_ZOOM = 20; // from so far, the last digits of the pointer's position mean nothing

/** The longest round number of cells that fits the scale bar, and its pixels. @param {number} zoom */
function scaleBar(zoom) {
  const digits = (zoom + Math.log2(SCALE_BAR_PIXELS)) / Math.log2(10);
  const leading = [5, 2].find((figure) => Math.log10(figure) <= digits % 1) ?? 1;
  const cells = BigInt(leading) * 10n ** BigInt(Math.floor(digits));
  return { cells, pixels: 2 ** (log2(cells) - zoom) };
}

/** @param {import("./player.js").Player} player */
export function writeTime({ isBusy, isPlaying, notice, target, timeline }) {
  const { frame, onlyMarked, saved } = timeline;
  const index = timeline.savedIndex(frame.generation);
  const isSaved = saved[index].generation === frame.generation;
  const marked = onlyMarked ? `, and ${briefly(onlyMarked)} only marked` : "";
  write({
    generation: briefly(frame.generation),
    population: briefly(frame.population - onlyMarked) + marked,
    emptiness: frame.population ? "No live cells here." : "No live cells in this generation.",
    count: `${isSaved ? "" : "past "}${index + 1} / ${saved.length}`,
    "play-word": isPlaying ? "Pause" : "Play",
    message: notice,
    stop: isBusy ? "Stop" : "OK",
  });
  showIf({ news: notice, rescue: frame.population });
  element("plane").setAttribute("aria-busy", String(target !== frame.generation));
  element("play").classList.toggle("playing", isPlaying);
  input("timeline").value = String(index);
  input("timeline").setAttribute("aria-valuetext", briefly(saved[index].generation));
}

/** @param {import("./explorer.js").Explorer} explorer */
export function writeScale({ camera, zooms }) {
  const bar = scaleBar(camera.zoom);
  write({ scale: `${briefly(bar.cells)} cell${bar.cells > 1n ? "s" : ""}` });
  element("bar").style.width = `${bar.pixels}px`;
  Object.assign(input("zoom"), { min: -zooms.farthest, max: -zooms.closest, value: -camera.zoom });
}

/** @param {import("./explorer.js").Explorer} explorer */
export function writePosition({ camera, cellInFocus, marked }) {
  const format = camera.zoom > ROUNDED_FROM_ZOOM && !marked ? briefly : bothEnds;
  write({ "at-x": format(cellInFocus.x), "at-y": format(cellInFocus.y) });
  showIf({ unmark: marked });
}
