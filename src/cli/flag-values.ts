import { InvalidArgumentError } from 'commander';

// Parsers for commander's `option(flags, description, parser)`. Ranges are left to the library, which checks them.

export function parseNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** `a,b,c`. A flag that is given twice adds to its list. */
export function parseList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

/** `65536`, `64KB`, `256m` or `1.5GiB`, in powers of 1,024. */
export function parseSize(text: string): number {
  const match = /^([\d.]+) *([kmgt]?)(?:i?b)?$/i.exec(text);
  const size = match ? Math.floor(Number(match[1]) * 1024 ** ' kmgt'.indexOf(match[2].toLowerCase() || ' ')) : NaN;
  if (Number.isNaN(size)) throw new InvalidArgumentError('It must be a size, such as 65536, 64KB or 2GB.');
  return size;
}
