import { ranks } from '../../frame/sort-numbers';
import type { Method } from '../correlation';
import { countPresent } from '../gaps';
import { Accumulator, type Axis, type Shape } from '../moments/accumulator';
import type { Summary } from '../moments/summary';
import { correlatePairs } from '../series/pairs';
import type { Track } from '../series/series';
import { addSignificance, FIELD, HIT_LENGTH, type Tally, tallyOf } from './hits';

export interface Question {
  readonly method: Method;
  readonly maxLag: number;
  readonly threshold: number;
  /** Whether only the pairs of the first signal are wanted. */
  readonly hasReference: boolean;
}

/** Some pairs among some signals. `leads` and `partnersFrom` are those of a `Shape` over `signals`. */
export interface Patch extends Omit<Shape, 'signals'> {
  readonly signals: readonly number[];
}

/** Signals are cut into blocks of this many, so that no step holds the whole matrix. */
export const BLOCK = 256;

export function blocksOf(signals: readonly number[], size: number = BLOCK): number[][] {
  return Array.from({ length: Math.ceil(signals.length / size) }, (_, block) =>
    signals.slice(block * size, (block + 1) * size),
  );
}

export function within(signals: readonly number[]): Patch {
  return { signals: signals.toSorted((a, b) => a - b), leads: signals.length, partnersFrom: 0 };
}

export function between(leads: readonly number[], partners: readonly number[]): Patch {
  return { signals: [...leads, ...partners], leads: leads.length, partnersFrom: leads.length };
}

export function pairCount({ signals: { length }, leads, partnersFrom }: Patch): number {
  return partnersFrom === 0 ? (length * (length - 1)) / 2 : leads * (length - leads);
}

/** Patches that hold each wanted pair of the signals once. */
export function allPatches(signals: readonly number[], { hasReference }: Question, size?: number): Patch[] {
  if (hasReference) return signals[0] === 0 ? blocksOf(signals.slice(1), size).map((block) => between([0], block)) : [];
  const blocks = blocksOf(signals, size);
  return blocks.flatMap((leads, index) => [
    within(leads),
    ...blocks.slice(index + 1).map((rest) => between(leads, rest)),
  ]);
}

/** Without gaps, every pair ranks a signal alike, so Spearman's coefficient is Pearson's on ranks taken once. */
export function simplified(track: Track, question: Question): [Track, Question] {
  const { method, maxLag } = question;
  if (method !== 'spearman' || maxLag > 0 || track.values.some((x) => countPresent(x) < x.length))
    return [track, question];
  return [
    { time: track.time, values: track.values.map((x) => ranks(x)) },
    { ...question, method: 'pearson' },
  ];
}

export function isPlainPearson({ method, maxLag }: Question): boolean {
  return method === 'pearson' && maxLag === 0;
}

/** Runs `read` on the moments and the sketch of signals that are in memory. */
export function summarise<Result>(
  { time, values }: Track,
  pairs: Omit<Shape, 'signals'>,
  read: (summary: Summary) => Result,
): Result {
  function attempt(axis: Axis): Result {
    const accumulator = new Accumulator({ ...pairs, signals: values.length }, axis);
    const group = accumulator.newGroup();
    accumulator.add(values, time, group);
    const summary = accumulator.summary(group);
    if (axis === 'time' && summary.hasTooFewTimes) return attempt('rows');
    const result = read(summary);
    accumulator.release();
    return result;
  }
  return attempt('time');
}

function tallyPearson(track: Track, patch: Patch, { threshold }: Question): Tally {
  return summarise(track, patch, (summary) => {
    const tally = tallyOf(summary, threshold);
    addSignificance(tally.hits, summary, 'pearson');
    return tally;
  });
}

/** Gives each hit's signals the numbers that `numberOf` has for them. */
function renumber(hits: Float64Array, numberOf: (signal: number) => number): void {
  for (let at = 0; at < hits.length; at += HIT_LENGTH) {
    hits[at + FIELD.a] = numberOf(hits[at + FIELD.a]);
    hits[at + FIELD.b] = numberOf(hits[at + FIELD.b]);
  }
}

function tallyOther(track: Track, { leads, partnersFrom }: Patch, question: Question): Tally {
  const { method, maxLag, threshold } = question;
  const { tests, found } = correlatePairs(track, { method, maxLag, threshold, leads, partnersFrom });
  const hits = new Float64Array(
    found.flatMap(({ a, b, r, n, lag, atEdge }) => [a, b, r, n, lag, Number(atEdge), NaN, NaN]),
  );
  if (found.length > 0) {
    const involved = [...new Set(found.flatMap(({ a, b }) => [a, b]))];
    // Outliers would hide from a sketch of the readings the drift that their ranks have.
    const values = involved.map((signal) =>
      method === 'pearson' ? track.values[signal] : ranks(track.values[signal]),
    );
    renumber(hits, (signal) => involved.indexOf(signal));
    summarise({ time: track.time, values }, { leads: 0, partnersFrom: 0 }, (summary) =>
      addSignificance(hits, summary, method),
    );
    renumber(hits, (index) => involved[index]);
  }
  return { hits, tests, unmatched: 0 };
}

/** The hits of one patch, with their significance. `valuesOf` gives a signal's readings at `time`. */
export function tallyPatch(
  time: Float64Array,
  valuesOf: (signal: number) => Float64Array,
  patch: Patch,
  question: Question,
): Tally {
  const track = { time, values: patch.signals.map(valuesOf) };
  const tally = (isPlainPearson(question) ? tallyPearson : tallyOther)(track, patch, question);
  const { hits } = tally;
  renumber(hits, (index) => patch.signals[index]);
  // Only the screen hands over signals out of order, and it never has lags to turn round.
  for (let at = 0; at < hits.length; at += HIT_LENGTH) {
    const [a, b] = [at + FIELD.a, at + FIELD.b];
    if (hits[a] > hits[b]) [hits[a], hits[b]] = [hits[b], hits[a]];
  }
  return tally;
}
