import { badOption } from '../../common/options';
import { type DateOrder, parseWallTime } from './parse';

type Part = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'fraction' | 'half' | 'offset' | 'weekday';

/** The spellings of Day.js, Java and strftime, longest first, with what each stands for and matches. */
const TOKENS: readonly [spelling: string, part: Part, matches: string][] = [
  ['YYYY|yyyy|%Y', 'year', '\\d{4}'],
  ['YY|yy|%y', 'year', '\\d\\d'],
  ['MMMM?|%[bB]', 'month', '[a-z]{3,9}'],
  ['MM?|%-?m', 'month', '\\d\\d?'],
  ['dddd?|EEEE?|%[aA]', 'weekday', '[a-z]+'],
  ['DD?|dd?|%-?[de]', 'day', '\\d\\d?'],
  ['HH?|hh?|%-?[HI]', 'hour', '\\d\\d?'],
  ['mm?|%M', 'minute', '\\d\\d?'],
  ['ss?|%S', 'second', '\\d\\d?'],
  ['S+|%f', 'fraction', '\\d+'],
  ['[Aa]|%p', 'half', '[ap]m'],
  ['Z+|X+|%z', 'offset', 'Z|[-+]\\d\\d(?::?\\d\\d)?'],
];
const ANY_TOKEN = new RegExp(
  `${TOKENS.map(([spelling]) => `(${spelling})`).join('|')}|'[^']*'|\\[[^\\]]*\\]| +|.`,
  'g',
);
const ORDERS: Record<string, DateOrder> = {
  'day,month,year': 'dayFirst',
  'month,day,year': 'monthFirst',
  'year,month,day': 'yearFirst',
};

export interface TimePattern {
  /** The order of the date's parts, if the pattern starts with them in one that the kernel knows. */
  readonly order: DateOrder | undefined;
  /** As `parseWallTime`. */
  parse(text: string): number;
}

function literal(text: string): string {
  if (text[0] === ' ') return ' +';
  return (text.length > 1 ? text.slice(1, -1) : text).replace(/[^\w\s]/g, '\\$&');
}

/** For a pattern such as `DD/MM/YYYY HH:mm` or `%d/%m/%Y %H:%M`. One with no year reads its dates in 2000, a leap year. */
export function compilePattern(pattern: string): TimePattern {
  const parts: Part[] = [];
  const source = pattern.replace(ANY_TOKEN, (text: string, ...groups: unknown[]) => {
    const token = TOKENS.find((_, index) => groups[index] !== undefined);
    if (!token) return literal(text);
    parts.push(token[1]);
    return `(?<${token[1]}>${token[2]})`;
  });
  if (!parts.includes('month') || !parts.includes('day') || new Set(parts).size < parts.length) {
    const names = "'day-first', 'month-first', 'year-first', 'epoch-seconds', 'epoch-milliseconds'";
    throw badOption('timeFormat', pattern, `${names} or a pattern such as 'DD/MM/YYYY HH:mm:ss'`);
  }
  const expression = new RegExp(`^${source}$`, 'i');
  const parse = (text: string): number => {
    const found = expression.exec(text)?.groups;
    if (!found) return Number.NaN;
    const { year = '2000', month, day, hour = '0', minute = '0', second = '0', fraction = '0' } = found;
    const clock = `${hour}:${minute.padStart(2, '0')}:${second.padStart(2, '0')}.${fraction}`;
    return parseWallTime(`${year}-${month}-${day} ${clock}${found.half ?? ''}${found.offset ?? ''}`, 'yearFirst');
  };
  return { order: ORDERS[parts.slice(0, 3).join()], parse };
}
