import type { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { arrangeByGroup, groupRows } from '../../frame/group';

// What the first rows of an input say about a column.

function distinctRows(columns: readonly Column[]): number {
  return groupRows(new Frame(Object.keys(columns), columns)).firstRows.length;
}

export function isWhole(column: Column): boolean {
  return column.numbers().every((value) => Number.isInteger(value) || Number.isNaN(value));
}

export function isZeroOrOne(column: Column): boolean {
  return column.numbers().every((value) => value === 0 || value === 1 || Number.isNaN(value));
}

export function repeats(column: Column): boolean {
  return distinctRows([column]) <= 0.9 * column.length;
}

/** Whether rows share their times, but those with one value of the column hardly do. */
export function explainsEqualTimes(column: Column, time: readonly Column[]): boolean {
  if (time.length === 0 || distinctRows([column]) > column.length / 2) return false;
  return distinctRows(time) <= 0.75 * column.length && distinctRows([column, ...time]) >= 0.98 * column.length;
}

/** Such as `P1` and `P2`, or `pump-017`: one stem, and a number. */
export function isNumberedNames(column: Column): boolean {
  const names = Array.from(groupRows(column).firstRows, (row) => String(column.get(row)));
  const stems = new Set(names.map((name) => /^(\p{L}\D*)\d+$/u.exec(name)?.[1]));
  return stems.size === 1 && !stems.has(undefined) && repeats(column);
}

function perDevice(column: Column, devices: Frame): Float64Array[] {
  const { ids, firstRows } = groupRows(devices);
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  const values = column.take(rows).numbers();
  return Array.from(firstRows, (_, device) => values.subarray(offsets[device], offsets[device + 1]));
}

/** Whether nearly every step from one value to the next passes the test. */
function mostSteps(runs: readonly Float64Array[], test: (step: number) => boolean): boolean {
  const steps = runs.flatMap((run) => Array.from(run.subarray(1), (value, row) => value - run[row]));
  return steps.length > 0 && steps.filter(test).length >= 0.9 * steps.length;
}

/** Rising, or evenly spaced once it is sorted. */
export function isLikeTime(column: Column, devices: Frame): boolean {
  const runs = perDevice(column, devices);
  const sorted = runs.map((run) => run.toSorted());
  const longest = sorted.reduce((most, run) => (run.length > most.length ? run : most), new Float64Array(0));
  const usual = longest[(longest.length >> 1) + 1] - longest[longest.length >> 1];
  return mostSteps(runs, (step) => step > 0) || mostSteps(sorted, (step) => Math.abs(step / usual - 1) < 1e-3);
}

/** Whether it counts the rows, of the input or of each device. */
export function isLikeCounter(column: Column, devices: Frame): boolean {
  const byOne = (runs: Float64Array[]): boolean => mostSteps(runs, (step) => step === 1);
  const runs = perDevice(column, devices);
  return isWhole(column) && (byOne([column.numbers()]) || byOne(runs.map((run) => run.toSorted())));
}
