import { KEPT, type Level } from './watch';

/** A `code` stands for a missing reading. A `doubt` is either that or a true level, and the data cannot tell. */
export type Verdict = 'code' | 'doubt';

export interface Suspect extends Level {
  readonly signal: number;
  readonly verdict: Verdict;
}

/** A value at one end of a signal, beyond a gap. */
interface Outlier extends Level {
  /** The value on the other side of the gap. */
  readonly inner: number;
  /** The gap, as a multiple of the range of the ordinary readings. */
  readonly distance: number;
  readonly isAlone: boolean;
}

const NINES = /^9{3,}0*$/;
// The limits of 16-bit and 32-bit integers at any decimal scale, and the codes of Campbell loggers and well logs.
const KNOWN_DIGITS = /^(3276[78]|6553[45]|214748364[78]|429496729[45]|[67]999|99925)$/;
const HUGE = 1e30;
/** The distance that is enough when something else speaks for a code. */
const SLIGHT = 0.05;

function isWellKnown(value: number): boolean {
  const digits = String(Math.abs(value)).replace('.', '');
  return Math.abs(value) >= HUGE || NINES.test(digits) || KNOWN_DIGITS.test(digits);
}

/** `levels` run from the end in question to the other. */
function outliersAtStart(levels: readonly Level[]): Outlier[] {
  // The far end may have outliers of its own, which must not pass for the range.
  const ordinary = levels.length === 2 * KEPT ? levels.slice(0, -2) : levels;
  const farEnd = ordinary.findLastIndex(({ value }) => !isWellKnown(value));
  const outliers: Outlier[] = [];
  for (let index = Math.min(KEPT, levels.length) - 2, distance = 0, inner = NaN; index >= 0; index--) {
    const next = levels[index + 1].value;
    // Fewer than three levels, as a switch has, are no range to be outside of.
    const range = farEnd >= index + 3 ? Math.abs(levels[farEnd].value - next) : Infinity;
    const own = Math.abs(next - levels[index].value) / range;
    // Whatever lies beyond an outlier is one too.
    if (!(own <= distance) || distance === 0) [distance, inner] = [own, next];
    const { value, count } = levels[index];
    outliers.push({ value, count, inner, distance, isAlone: index === 0 && inner === next });
  }
  return outliers;
}

function verdictOn({ value, count, inner, distance, isAlone }: Outlier, distinct: number): Verdict | undefined {
  if (!Number.isFinite(value) || Math.abs(value) >= Math.max(HUGE, 1e6 * Math.abs(inner))) return 'code';
  const onlyNegative = value < 0 && inner >= 0;
  if (isWellKnown(value) && (onlyNegative || distance > 1)) return 'code';
  // Zero, or a level on the way to it, is a machine at rest.
  const atRest = value / inner >= 0 && value / inner < 1;
  if (count < 2 || value === 0 || atRest) return undefined;
  if (value <= -99 && distance > (onlyNegative ? SLIGHT : 2)) return 'code';
  // Several far levels are set points, and a signal with few levels in all is a mode.
  if (!isAlone || (distinct < 2 * KEPT && distance < 20)) return undefined;
  return (value < 0 ? distance > (onlyNegative ? 0.5 : 2) : distance > 5 && count > 2) ? 'doubt' : undefined;
}

/** `levels` has the outermost values of each signal; `known` are codes that have been found before. */
export function findSuspects(levels: readonly (readonly Level[])[], known: readonly number[]): Suspect[] {
  const judged = levels.flatMap((own, signal) =>
    [...outliersAtStart(own), ...outliersAtStart(own.toReversed())].map((outlier) => ({
      outlier,
      signal,
      verdict: verdictOn(outlier, own.length),
    })),
  );
  // A logger has one code for all its channels, so what is plain in one signal needs less of a gap in the others.
  const codes = new Set([
    ...known,
    ...judged.filter(({ verdict }) => verdict === 'code').map(({ outlier }) => outlier.value),
  ]);
  const suspects = new Map<string, Suspect>();
  for (const { signal, outlier, verdict: own } of judged) {
    const { value, count, distance } = outlier;
    const verdict = codes.has(value) && distance > SLIGHT ? 'code' : own;
    if (verdict) suspects.set(`${signal} ${value}`, { signal, value, count, verdict });
  }
  return [...suspects.values()];
}
