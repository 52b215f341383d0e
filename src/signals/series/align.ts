import { checkGridSize, clockGrid, type Grid, gridTimes, slotMeans, slotsOf } from '../../frame/time-grid';
import { spanOf, spanText, type TimeScale, timeScale } from '../../frame/time-scale';
import { type Cadence, cadenceOf } from './cadence';
import { detrended } from './detrend';
import type { Alignment, Track } from './series';
import { inTimeOrder, placesIn, shareTimes, splitByRate, unionOfTimes, withoutUntimed } from './tracks';

export interface Aligned extends Track, TimeScale {
  readonly step: number;
}

type Note = (text: string) => void;

const SAME_RATE = 0.01;

function spanOfTracks(tracks: readonly Track[], shifts: readonly number[] = []): [number, number] {
  let first = Infinity;
  let last = -Infinity;
  tracks.forEach(({ time }, index) => {
    if (time.length === 0) return;
    first = Math.min(first, time[0] - (shifts[index] ?? 0));
    last = Math.max(last, time[time.length - 1] - (shifts[index] ?? 0));
  });
  return [first, last];
}

function checkSize(grid: Grid, tracks: readonly Track[], scale: TimeScale): void {
  const signals = tracks.reduce((total, { values }) => total + values.length, 0);
  const readings = tracks.reduce((total, { time, values }) => total + time.length * values.length, 0);
  checkGridSize(grid, signals, readings, scale);
}

function areInPlace(slots: Int32Array, length: number): boolean {
  for (let row = 0; row < slots.length; row++) if (slots[row] !== row) return false;
  return slots.length === length;
}

function meansIn(track: Track, slots: Int32Array, length: number): readonly Float64Array[] {
  return areInPlace(slots, length) ? track.values : track.values.map((x) => slotMeans(x, slots, length));
}

/** Slot 0 of each track takes the readings from its entry in `edges` on. */
function onGrid(tracks: readonly Track[], grid: Grid, edges: readonly number[], scale: TimeScale): Aligned {
  checkSize(grid, tracks, scale);
  const values = tracks.flatMap((track, index) =>
    meansIn(track, slotsOf(track.time, edges[index], grid.step), grid.length),
  );
  return { ...scale, time: gridTimes(grid), values, step: grid.step };
}

function nearestSlots(span: readonly number[], { step, anchor }: Cadence): Grid {
  const [first, last] = span.map((time) => Math.round((time - anchor) / step));
  return { start: anchor + first * step, step, length: last - first + 1 };
}

/** Moves each reading to the nearest slot. A track at the grid's rate moves as a whole, so jitter cannot split it. */
function snapped(tracks: readonly Track[], cadences: (Cadence | null)[], to: Cadence, scale: TimeScale): Aligned {
  const { step, anchor } = to;
  const shifts = cadences.map((own) => {
    const offset = own && Math.abs(own.step / step - 1) < SAME_RATE ? own.anchor - anchor : 0;
    return offset - Math.round(offset / step) * step;
  });
  const grid = nearestSlots(spanOfTracks(tracks, shifts), to);
  const edges = shifts.map((shift) => grid.start + shift - step / 2);
  return onGrid(tracks, grid, edges, scale);
}

function ownCadence(time: Float64Array): Cadence {
  return cadenceOf(time) ?? { step: 1, anchor: time[0] };
}

/** The grid at the own rate of rising times, and a function that puts readings taken at those times on it. */
export function ownGrid(time: Float64Array, scale: TimeScale): Grid & { place(x: Float64Array): Float64Array } {
  const grid = nearestSlots([time[0], time[time.length - 1]], ownCadence(time));
  checkGridSize(grid, 1, time.length, scale);
  const slots = slotsOf(time, grid.start - grid.step / 2, grid.step);
  return { ...grid, place: (x) => slotMeans(x, slots, grid.length) };
}

function onEqualTimes(tracks: readonly Track[], scale: TimeScale): Aligned {
  const time = unionOfTimes(tracks);
  const step = (time[time.length - 1] - time[0]) / (time.length - 1);
  checkSize({ start: time[0], step, length: time.length }, tracks, scale);
  const values = tracks.flatMap((track) => meansIn(track, placesIn(time, track.time), time.length));
  return { ...scale, time, values, step: NaN };
}

function joined(tracks: readonly Track[], needsGrid: boolean, scale: TimeScale, note: Note): Aligned {
  const longest = tracks.reduce((most, track) => (track.time.length > most.time.length ? track : most));
  const main = ownCadence(longest.time);
  const shared = shareTimes(tracks, longest.time, main.step);
  if (shared && !needsGrid) return onEqualTimes(tracks, scale);
  const cadences = tracks.map(({ time }) => cadenceOf(time));
  if (shared) return snapped(tracks, cadences, main, scale);
  const bySpeed = cadences.filter((cadence) => cadence !== null).sort((a, b) => a.step - b.step);
  const typical = bySpeed[bySpeed.length >> 1];
  note(
    `The signals were not read at the same times, so each reading went to the nearest step of ` +
      `${spanText(typical.step, scale)}, and those that met were averaged. \`every\` sets another step.`,
  );
  return snapped(tracks, cadences, typical, scale);
}

function paired(sorted: readonly Track[], alignment: Alignment, scale: TimeScale, note: Note): Aligned {
  const needsGrid = alignment.grid === true || alignment.detrend === 'difference';
  const isPlain = sorted.length === 1 && !needsGrid && alignment.every === undefined;
  if (isPlain && !alignment.detrend && !alignment.timed) return { ...scale, ...sorted[0], step: NaN };
  const tracks = sorted.map(withoutUntimed);
  if (tracks.some(({ time }, index) => time.length < sorted[index].time.length)) {
    note('Rows that have no time were left out.');
  }
  if (isPlain || tracks.every(({ time }) => time.length === 0)) {
    return { ...scale, time: tracks[0].time, values: tracks.flatMap(({ values }) => values), step: NaN };
  }
  if (alignment.every !== undefined) {
    const grid = clockGrid(...spanOfTracks(tracks), spanOf('every', alignment.every, scale), scale);
    return onGrid(tracks, grid, Array(tracks.length).fill(grid.start), scale);
  }
  const parts = tracks.flatMap(splitByRate);
  return parts.length === 1
    ? snapped(parts, [null], ownCadence(parts[0].time), scale)
    : joined(parts, needsGrid, scale, note);
}

/** Pairs the signals of the tracks by time. They come back in the order given. */
export function align(tracks: readonly Track[], alignment: Alignment, clock: boolean, note: Note): Aligned {
  const sorted = tracks.map(inTimeOrder);
  const { time } = sorted.map(withoutUntimed).find((track) => track.time.length > 0) ?? sorted[0];
  const aligned = paired(sorted, alignment, timeScale(clock, time[time.length >> 1]), note);
  return { ...aligned, ...detrended(aligned, alignment.detrend ?? false) };
}
