import { types } from 'node:util';
import { TsmrError } from '../../common/errors';
import type { Frame } from '../../frame/frame';
import type { FormatWriter } from '../format';
import { cellJson } from './cell-json';
import { separatedBy, spellRows } from './rows';
import type { Style } from './style';
import { TableWriter } from './table-writer';
import { RUN_BYTES, TextOutput, type TextOutputOptions, withGzip } from './text-output';

/** The options of `csv()` that bear on writing. */
export interface CsvOutputOptions extends TextOutputOptions {
  readonly separator?: string;
  readonly decimal?: string;
  readonly quote?: string | null;
  readonly header?: boolean | number;
  readonly missing?: unknown;
}

const PLAIN_WORD = /^[A-Za-z_][\w./:+-]*$/;
/** Without quotes, a reader may take these for other values than text. */
const RESERVED_WORDS = ['na', 'n/a', 'nan', 'null', 'nil', 'none', 'true', 'false', 'inf', 'infinity'];
// Apostrophes in front count too, so that the reader can take exactly one away again.
const FORMULA = /^'*[=+\-@\t\r]/;

function textSpeller(separator: string, quote: string | null, missing: string): (text: string) => string {
  return (text) => {
    if (quote !== null) {
      const isPlain =
        PLAIN_WORD.test(text) &&
        !RESERVED_WORDS.includes(text.toLowerCase()) &&
        text !== missing &&
        !text.includes(separator);
      return isPlain ? text : quote + (FORMULA.test(text) ? `'${text}` : text).replaceAll(quote, quote + quote) + quote;
    }
    if (!text.includes(separator) && !/[\r\n]/.test(text)) return text;
    throw new TsmrError(
      'BAD_DATA',
      `The text ${JSON.stringify(text.slice(0, 60))} holds a separator or a line break, and this format has no ` +
        'quotes. Remove it, or write csv() or jsonl().',
    );
  };
}

function dialectOf({
  decimal = '.',
  separator = decimal === ',' ? ';' : ',',
  quote = '"',
  missing: markers,
}: CsvOutputOptions): { separator: string; style: Style } {
  const marker = [markers].flat()[0];
  const missing =
    typeof marker === 'string' || typeof marker === 'number' ? String(marker) : separator === ' ' ? 'NA' : '';
  const text = textSpeller(separator, quote, missing);
  const numberQuote = decimal === separator ? (quote ?? '') : '';
  const other = (value: unknown): string => {
    if (typeof value === 'number') return numberQuote + String(value).replace('.', decimal) + numberQuote;
    if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
    return types.isDate(value) ? value.toISOString() : text(typeof value === 'string' ? value : cellJson(value));
  };
  const timeQuote = ':-.TZ'.includes(separator) ? (quote ?? '') : '';
  return {
    separator,
    style: {
      missing,
      decimalMark: decimal,
      infinity: 'Infinity',
      textQuote: quote ?? '',
      timeQuote,
      numberQuote,
      reserved: [...RESERVED_WORDS, missing],
      text,
      other,
    },
  };
}

/** A function that spells frame after frame, the first under its header. The bytes last until the next call. */
export function csvSpeller(options: CsvOutputOptions): (frame: Frame) => Buffer {
  const { separator, style } = dialectOf(options);
  let needsHeader = options.header !== false;
  return ({ columns, vectors, numRows }) => {
    if (columns.length === 0) return Buffer.alloc(0);
    const rows = spellRows(vectors, numRows, separatedBy(separator, columns.length), style, style.missing ? '' : 'NA');
    if (!needsHeader) return rows;
    needsHeader = false;
    return Buffer.concat([Buffer.from(`${columns.map(style.text).join(separator)}\n`), rows]);
  };
}

export const csvWriter: FormatWriter<CsvOutputOptions> = {
  extension: (options) => withGzip(options.separator === '\t' ? '.tsv' : '.csv', options),
  open(file, options) {
    const output = new TextOutput(file, options);
    const spell = csvSpeller(options);
    return new TableWriter({ write: (frame) => output.write(spell(frame)), finish: () => output.finish() }, RUN_BYTES);
  },
};
