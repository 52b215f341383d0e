import { ranks } from '../../frame/sort-numbers';
import { slotMeans } from '../../frame/time-grid';
import { correlation } from '../correlation';
import { countPresent } from '../gaps';
import { overlap } from '../lag/shift';
import { differences } from '../series/detrend';

/** Slots, from and up to. */
export type Stretch = readonly [number, number];

const PACE_FACTOR = 4;
const FEWEST_MOVES = 32;
const SMOOTH = 0.3;

/** The paces worth trying on a series, in slots a move: 1, 4, 16 and so on. */
export function pacesFor(length: number): number[] {
  const paces = [1];
  for (let pace = PACE_FACTOR; length / pace >= FEWEST_MOVES; pace *= PACE_FACTOR) paces.push(pace);
  return paces;
}

/** Ranks from -1/2 to 1/2, in which an outlier counts for no more than any other large value. */
export function centredRanks(x: Float64Array): Float64Array {
  const count = countPresent(x);
  const ranked = ranks(x);
  for (let i = 0; i < ranked.length; i++) ranked[i] = (ranked[i] - 0.5) / count - 0.5;
  return ranked;
}

function blockMeans(x: Float64Array, pace: number): Float64Array {
  const blocks = Math.floor(x.length / pace);
  const slots = new Int32Array(blocks * pace);
  for (let slot = 0; slot < slots.length; slot++) slots[slot] = slot / pace;
  return slotMeans(x.subarray(0, slots.length), slots, blocks);
}

/**
 * How a signal moves from one block of `pace` slots to the next, as centred ranks. Unrelated drifting signals
 * correlate in their levels, one way now and the other way later, but not in their moves. Move `i` leads into block
 * `i + 1`. Slow paces see through measurement noise.
 */
export function movesOf(x: Float64Array, pace: number): Float64Array {
  const moves = differences(pace > 1 ? blockMeans(x, pace) : x);
  // The moves of a very smooth signal drift in their turn, so what the last one foretells is taken out.
  const { r } = correlation(...overlap(moves, moves, 1));
  if (r > SMOOTH) {
    for (let i = moves.length - 1; i > 0; i--) moves[i] -= r * moves[i - 1];
    moves[0] = NaN;
  }
  return centredRanks(moves);
}

/** The moves that lie wholly within a stretch. */
export function movesIn([from, to]: Stretch, pace: number): Stretch {
  const first = Math.ceil(from / pace);
  return [first, Math.max(first, Math.floor(to / pace) - 1)];
}
