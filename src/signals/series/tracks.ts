import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { sortOrder } from '../../frame/order';
import { completePairs } from '../gaps';
import type { Track } from './series';

/** A signal in fewer rows than this has a rate of its own. */
const SHARED_RATE = 0.6;

function isRising(time: Float64Array): boolean {
  for (let i = 1; i < time.length; i++) if (!(time[i - 1] < time[i])) return false;
  return true;
}

/** Rows with equal times are ordered by their values, so that nothing depends on the order in the file. Untimed last. */
export function inTimeOrder(track: Track): Track {
  if (isRising(track.time)) return track;
  const columns = [track.time, ...track.values].map(Column.ofNumbers);
  const byTime = sortOrder(columns[0]);
  const order = isRising(columns[0].take(byTime).numbers())
    ? byTime
    : sortOrder(new Frame(Object.keys(columns), columns));
  const [time, ...values] = columns.map((column) => column.take(order).numbers());
  return { time, values };
}

/** Of a track in time order. */
export function withoutUntimed(track: Track): Track {
  const end = track.time.findLastIndex((time) => !Number.isNaN(time)) + 1;
  return { time: track.time.subarray(0, end), values: track.values.map((x) => x.subarray(0, end)) };
}

/** One signal's readings and their times. */
export function readingsOf(time: Float64Array, values: Float64Array): Track {
  const [times, readings] = completePairs(time, values);
  return { time: times, values: [readings] };
}

function hasReadings(x: Float64Array, enough: number): boolean {
  let count = 0;
  for (let i = 0; i < x.length && count < enough; i++) if (!Number.isNaN(x[i])) count++;
  return count >= enough;
}

/** A table whose signals take turns in its rows is really several tracks. The signals stay in order. */
export function splitByRate(track: Track): Track[] {
  const enough = SHARED_RATE * track.time.length;
  const isShared = track.values.every((x) => hasReadings(x, enough) || !hasReadings(x, 1));
  return isShared ? [track] : track.values.map((values) => readingsOf(track.time, values));
}

function coincide(time: Float64Array, reference: Float64Array, step: number): boolean {
  let balance = 0;
  for (let i = 0, next = 0; i < time.length; i++) {
    while (next < reference.length && reference[next] < time[i]) next++;
    if (reference[next] === time[i]) balance++;
    // A reading in a gap of the reference, or beyond its ends, says nothing either way.
    else if (reference[next] - reference[next - 1] < 1.5 * step) balance--;
  }
  return balance > 0;
}

/** Whether the tracks mostly carry the very times of `reference`, which has readings every `step`. */
export function shareTimes(tracks: readonly Track[], reference: Float64Array, step: number): boolean {
  const others = tracks.filter(({ time }) => time !== reference && time.length > 0);
  const overlapping = others.filter(
    ({ time }) => time[0] <= reference[reference.length - 1] && time[time.length - 1] >= reference[0],
  );
  return overlapping.every(({ time }) => coincide(time, reference, step));
}

/** Every time of any track, once, in order. */
export function unionOfTimes(tracks: readonly Track[]): Float64Array {
  if (tracks.length > 1) {
    const half = tracks.length >> 1;
    return merged(unionOfTimes(tracks.slice(0, half)), unionOfTimes(tracks.slice(half)));
  }
  return merged(tracks[0].time, new Float64Array(0));
}

function merged(a: Float64Array, b: Float64Array): Float64Array {
  const union = new Float64Array(a.length + b.length);
  let length = 0;
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const next = j === b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
    if (length === 0 || next > union[length - 1]) union[length++] = next;
  }
  return union.subarray(0, length);
}

/** Where each of the rising times stands in `union`. */
export function placesIn(union: Float64Array, time: Float64Array): Int32Array {
  const places = new Int32Array(time.length);
  for (let i = 0, place = 0; i < time.length; i++) {
    while (union[place] < time[i]) place++;
    places[i] = place;
  }
  return places;
}
