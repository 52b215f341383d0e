/** Neighbouring bins of a spectrum stay independent through gaps up to this long. */
const SHORT_GAP = 8;

export interface Bridged {
  readonly filled: Float64Array;
  /** The slots, from and up to, of each gap that is too long to count as data. */
  readonly longGaps: readonly (readonly [number, number])[];
}

/** The mean slot and value of the readings in a stretch. */
function centre(x: Float64Array, from: number, to: number): [number, number] {
  let count = 0;
  let slots = 0;
  let sum = 0;
  for (let slot = Math.max(0, from); slot < Math.min(x.length, to); slot++) {
    if (Number.isNaN(x[slot])) continue;
    count++;
    slots += slot;
    sum += x[slot];
  }
  return [slots / count, sum / count];
}

/**
 * Draws a line across each gap, for the spectrum only. Zeros would turn a drift into a cycle wherever gaps recur, as
 * they do every night. The line joins local means, since single readings would stretch their noise over the gap.
 * `x` starts and ends with a reading.
 */
export function bridgeGaps(x: Float64Array): Bridged {
  const filled = x.slice();
  const longGaps: [number, number][] = [];
  for (let start = 1; start < x.length; start++) {
    if (!Number.isNaN(x[start])) continue;
    let end = start;
    while (Number.isNaN(x[end])) end++;
    const reach = Math.ceil((end - start) / 2);
    const [before, from] = centre(x, start - reach, start);
    const [after, to] = centre(x, end, end + reach);
    for (let slot = start; slot < end; slot++) filled[slot] = from + ((to - from) * (slot - before)) / (after - before);
    if (end - start > SHORT_GAP) longGaps.push([start, end]);
    start = end;
  }
  return { filled, longGaps };
}
