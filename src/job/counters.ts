/** Counts by group and name, as in Hadoop: `counters['Map-Reduce Framework']['Map input records']`. */
export type Counters = Record<string, Record<string, number>>;

export const FRAMEWORK = 'Map-Reduce Framework';
export const JOB = 'Job Counters';
export const FILE_INPUT = 'File Input Format Counters';
export const FILE_OUTPUT = 'File Output Format Counters';

// Names come from users, so `__proto__` and `constructor` have to be names like any other.
function own<Value>(holder: Record<string, Value>, name: string, initial: Value): Value {
  if (!Object.hasOwn(holder, name)) {
    Object.defineProperty(holder, name, { value: initial, enumerable: true, writable: true, configurable: true });
  }
  return holder[name];
}

export function addCount(counters: Counters, group: string, name: string, amount: number): void {
  const counts = own<Record<string, number>>(counters, group, {});
  counts[name] = own(counts, name, 0) + amount;
}

export function addCounters(total: Counters, more: Counters): void {
  for (const [group, counts] of Object.entries(more)) {
    for (const [name, amount] of Object.entries(counts)) addCount(total, group, name, amount);
  }
}
