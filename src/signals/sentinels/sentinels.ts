import { TsmrError } from '../../common/errors';
import { checkChoice } from '../../common/options';
import { formatCount } from '../../common/units';
import { listNames } from '../roles/list-names';
import { findSuspects, type Suspect } from './judge';
import { type Codes, type Extremes, type Level, outerLevels } from './watch';

export interface SentinelOptions {
  /** With `false`, a repeated value far outside a signal's range, such as -9999, is a reading like any other. */
  readonly sentinels?: boolean;
}

export interface Watched {
  /** From each `SentinelWatch` of the run. */
  readonly extremes: readonly Extremes[];
}

// Each run can uncover the codes that lay behind those of the last.
const MOST_RUNS = 4;
const LARGEST = 1e140;

function codesOf(suspects: readonly Suspect[]): Codes {
  const codes: number[][] = [];
  for (const { signal, value } of suspects) codes[signal] = [...(codes[signal] ?? []), value];
  return codes;
}

/** Past these sizes the squares of readings overflow or vanish, which would pass for a flat signal. */
function checkSizes(levels: readonly (readonly Level[])[], signals: readonly string[]): void {
  for (const [signal, own] of levels.entries()) {
    const size = Math.max(0, ...own.map(({ value }) => Math.abs(value)));
    if (own.length < 2 || (size >= 1 / LARGEST && size <= LARGEST)) continue;
    throw new TsmrError(
      'LIMIT',
      `The largest reading of '${signals[signal]}' is ${size} in size, and must be from ${1 / LARGEST} to ${LARGEST}. Rescale it, or \`exclude\` it.`,
    );
  }
}

/** For each value, such as "-200 (732 times in 'T' and 'RH')". */
function describe(suspects: readonly Suspect[], signals: readonly string[]): string[] {
  return [...new Set(suspects.map(({ value }) => value))].map((value) => {
    const own = suspects.filter((suspect) => suspect.value === value);
    const count = own.reduce((total, suspect) => total + suspect.count, 0);
    const names = listNames(own.map(({ signal }) => signals[signal]));
    return `${value} (${count === 1 ? 'once' : `${formatCount(count)} times`} in ${names})`;
  });
}

/**
 * Runs an analysis, and runs it again without the values that turn out to be a logger's codes for a missing reading.
 * A doubtful value stays, but is an error if leaving it out would change what `decisions` makes of the result.
 */
export async function withoutSentinels<Result extends Watched>(
  { signals, sentinels }: SentinelOptions & { readonly signals: readonly string[] },
  run: (codes: Codes) => Promise<Result>,
  decisions?: (result: Result) => string,
): Promise<{ result: Result; notes: string[] }> {
  checkChoice('sentinels', sentinels, [true, false]);
  const blanked: Suspect[] = [];
  let result = await run([]);
  let doubts: Suspect[] = [];
  const levelsIn = ({ extremes }: Result): Level[][] => signals.map((_, signal) => outerLevels(extremes, signal));
  let levels = levelsIn(result);
  for (let runs = 1; runs < MOST_RUNS; runs++) {
    const known = blanked.map(({ value }) => value);
    const suspects = findSuspects(levels, known).filter(({ value }) => sentinels !== false || !Number.isFinite(value));
    doubts = suspects.filter(({ verdict }) => verdict === 'doubt');
    if (doubts.length === suspects.length) break;
    blanked.push(...suspects.filter(({ verdict }) => verdict === 'code'));
    result = await run(codesOf(blanked));
    levels = levelsIn(result);
  }
  checkSizes(levels, signals);
  if (doubts.length > 0 && decisions && decisions(result) !== decisions(await run(codesOf([...blanked, ...doubts])))) {
    const values = [...new Set(doubts.map(({ value }) => value))].join(', ');
    throw new TsmrError(
      'BAD_DATA',
      `The findings depend on ${describe(doubts, signals).join(' and ')}, far outside the other readings. If that ` +
        `stands for a missing reading, pass \`inputFormat: csv({ missing: [${values}] })\` (--missing). ` +
        'If it is a true level, pass `sentinels: false` (--no-sentinels).',
    );
  }
  const canKeep = blanked.some(({ value }) => Number.isFinite(value)) ? ' `sentinels: false` keeps such values.' : '';
  const notes = [
    ...describe(blanked, signals).map(
      (text) => `Took ${text} for a missing reading, as it is far outside the others.${canKeep}`,
    ),
    ...describe(doubts, signals).map(
      (text) => `Kept ${text}, though it is far outside the other readings. The \`missing\` option leaves it out.`,
    ),
  ];
  return { result, notes };
}
