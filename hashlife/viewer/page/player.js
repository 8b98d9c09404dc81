// Playing, stepping and jumping. There is one such job at a time, and starting another stops it.
import { isOutOfMemory } from "./nodes.js";
import { briefly, clamp } from "./numbers.js";
import { inSlices } from "./slices.js";

/** So many steps a second, each of 2^stepLog2 generations. @typedef {{perSecond: number, stepLog2: number}} Speed */

const BUSY_MILLISECONDS = 400; // the reader is told of a job that takes longer than this
const HARD_MILLISECONDS = 5000; // and is warned after this

export class Player {
  /** @param {import("./timeline.js").Timeline} timeline @param {() => void} onChange */
  constructor(timeline, onChange) {
    this.timeline = timeline;
    this.onChange = onChange;
    this.job = new AbortController();
    this.isPlaying = false;
    /** Null means that the player goes through the saved generations alone. @type {Speed | null} */
    this.speed = null;
    /** The generation that is on show, or that the job in hand will show. */
    this.target = timeline.frame.generation;
    /** Whether the job in hand is taking long enough to need a Stop button. */
    this.isBusy = false;
    /** What the reader should know about the job, or about why it failed. */
    this.notice = "";
  }

  /** Stays at the generation on show. The signal is for the next job. @param {string} notice */
  stop(notice = "") {
    this.job.abort();
    this.job = new AbortController();
    this.isPlaying = false;
    this.target = this.timeline.frame.generation;
    this.tell(notice, false);
    return this.job.signal;
  }

  /** @param {string} notice @param {boolean} isBusy */
  tell(notice, isBusy) {
    Object.assign(this, { notice, isBusy });
    this.onChange();
  }

  /** @param {bigint} generation */
  goTo(generation) {
    return this.reach(generation, 0, this.stop());
  }

  /** Goes one generation on or back, or to the next saved one. @param {1 | -1} direction */
  step(direction) {
    const generation = this.target + BigInt(direction);
    const first = this.timeline.saved[0].generation;
    if (!this.speed) return this.stepSaved(direction);
    return this.goTo(generation < first ? first : generation);
  }

  /** @param {1 | -1} direction */
  stepSaved(direction) {
    const { saved } = this.timeline;
    const isLater = direction > 0;
    const index = this.timeline.savedIndex(isLater ? this.target : this.target - 1n) + +isLater;
    return this.goTo(saved[index]?.generation ?? this.target);
  }

  async play() {
    const { timeline } = this;
    const { saved } = timeline;
    const signal = this.stop();
    this.isPlaying = true;
    for (let due = performance.now(); !signal.aborted; ) {
      const { speed, target } = this;
      const next = speed
        ? target + (1n << BigInt(speed.stepLog2))
        : saved[(timeline.savedIndex(target) + 1) % saved.length].generation;
      await this.reach(next, speed?.stepLog2 ?? 0, signal);
      const interval = speed ? 1000 / speed.perSecond : clamp(3000 / saved.length, 60, 1000);
      // After a slow step, the next ones don't rush to make up for the lost time.
      due = Math.max(due + interval, performance.now());
      do await new Promise(requestAnimationFrame);
      while (performance.now() < due - interval / 10 && this.speed === speed && !signal.aborted);
      if (this.speed !== speed) due = performance.now();
    }
  }

  /** @param {bigint} target @param {number} stepLog2 @param {AbortSignal} signal */
  async reach(target, stepLog2, signal) {
    const obstacle = this.timeline.obstacleTo(target);
    if (obstacle) return void this.stop(obstacle);
    this.target = target;
    const working = `Working towards generation ${briefly(target)}…`;
    const hard = `${working} This pattern may be too hard for a web page to get there.`;
    const timers = [
      setTimeout(() => signal.aborted || this.tell(working, true), BUSY_MILLISECONDS),
      setTimeout(() => signal.aborted || this.tell(hard, true), HARD_MILLISECONDS),
    ];
    try {
      await inSlices(this.timeline.travel(target, stepLog2), signal);
      if (!signal.aborted) this.tell("", false);
    } catch (error) {
      const reached = briefly(this.timeline.frame.generation);
      const cause = isOutOfMemory(error) ? "Memory ran short" : `The page failed (${error})`;
      this.stop(
        `${cause} at generation ${reached}. You can download it, and go on in hashlife or Golly.`,
      );
    } finally {
      timers.forEach(clearTimeout);
    }
  }
}
