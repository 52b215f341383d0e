import { checkChoice } from '../../common/options';
import { formatCount } from '../../common/units';
import { Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { findSuspects } from '../../signals/sentinels/judge';
import type { SentinelOptions } from '../../signals/sentinels/sentinels';
import { outerLevels, SentinelWatch } from '../../signals/sentinels/watch';

/** Blanks a logger's codes for a missing reading in these columns, as the analyses do. `note` says which. */
export function withoutCodes(
  frame: Frame,
  names: readonly string[],
  { sentinels }: SentinelOptions,
): { readings: Frame; note?: string } {
  checkChoice('sentinels', sentinels, [true, false]);
  const signals = sentinels === false ? [] : [...new Set(names)].filter((name) => frame.col(name).type === 'number');
  const watch = new SentinelWatch([]);
  for (const [signal, name] of signals.entries()) watch.clean(signal, frame.col(name).numbers());
  const extremes = [watch.extremes()];
  const levels = signals.map((_, signal) => outerLevels(extremes, signal));
  const codes = findSuspects(levels, []).filter(({ verdict }) => verdict === 'code');
  let readings = frame;
  for (const { signal, value } of codes) {
    const numbers = readings.col(signals[signal]).numbers();
    readings = readings.addColumn(signals[signal], Column.ofNumbers(numbers.map((x) => (x === value ? NaN : x))));
  }
  const finite = codes.filter(({ value }) => Number.isFinite(value));
  if (finite.length === 0) return { readings };
  const count = finite.reduce((total, code) => total + code.count, 0);
  const values = [...new Set(finite.map(({ value }) => value))].join(', ');
  return { readings, note: `${values} taken for missing (${count === 1 ? 'once' : `${formatCount(count)} times`})` };
}
