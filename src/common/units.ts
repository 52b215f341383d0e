export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
export const WEEK_MS = 7 * DAY_MS;

const LARGEST_UNIT_FIRST = [
  ['d', DAY_MS],
  ['h', HOUR_MS],
  ['min', MINUTE_MS],
] as const;

const threeDigits = (value: number): number => (Math.abs(value) >= 100 ? Math.round(value) : +value.toPrecision(3));

/** `1,234,567`, whatever the machine's locale. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 row`, `4,000 rows`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `6.1 MB`, in powers of 1,000. */
export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${threeDigits(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** `85 ms`, `1.25 s`, `30 min`, `24 h`: the largest unit of which there are at least two. */
export function formatDuration(milliseconds: number): string {
  const length = Math.abs(milliseconds);
  if (length < SECOND_MS) return `${threeDigits(milliseconds)} ms`;
  const [unit, size] = LARGEST_UNIT_FIRST.find(([, size]) => length >= 2 * size) ?? ['s', SECOND_MS];
  return `${threeDigits(milliseconds / size)} ${unit}`;
}
