// Long work is written as generators, and is run in short slices so that the page never freezes.

const SLICE_MILLISECONDS = 12;

/** Lets the browser paint and handle input. A timer would be slowed down in a hidden tab. */
function giveWay() {
  return new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });
}

/**
 * What a generator returns, or null if the signal stops it first. Work that fits in one slice is
 * done before this function returns.
 * @template T @param {Generator<void, T>} work @param {AbortSignal} signal
 */
export async function inSlices(work, signal) {
  while (!signal.aborted) {
    const end = performance.now() + SLICE_MILLISECONDS;
    do {
      const step = work.next();
      if (step.done) return step.value;
    } while (performance.now() < end);
    await giveWay();
  }
  return null;
}
