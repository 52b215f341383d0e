/** A largest-first ladder of units, in seconds. */
const TIME_UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

const threeDigits = (value: number): number => (Math.abs(value) >= 100 ? Math.round(value) : +value.toPrecision(3));

/** `1,234,567`, whatever the machine's locale. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `6.1 MB`, in powers of 1,000. */
export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${threeDigits(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** `85 ms`, `1.25 s`, `30 min`, `24 h`: the largest unit of which there are at least two. */
export function formatDuration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (Math.abs(seconds) < 1) return `${threeDigits(milliseconds)} ms`;
  const [unit, size] = TIME_UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? ['s', 1];
  return `${threeDigits(seconds / size)} ${unit}`;
}
