import { types } from 'node:util';
import { TsmrError } from '../../common/errors';
import type { KeyVal } from '../../frame/keyval';
import { columnsOfBatch } from '../batch-size';
import type { FormatWriter } from '../format';
import { cellJson } from '../output/cell-json';
import { separatedBy, spellRows } from '../output/rows';
import type { Style } from '../output/style';
import { batchwiseWriter, type TextOutputOptions, withGzip } from '../output/text-output';

function oneLine(text: string): string {
  if (!text.includes('\n') && !text.includes('\r')) return text;
  throw new TsmrError(
    'BAD_DATA',
    `The text ${JSON.stringify(text.slice(0, 60))} holds a line break, so it would not read back as one line. ` +
      'Split it, or write csv() or jsonl().',
  );
}

const STYLE: Style = {
  missing: '',
  decimalMark: '.',
  infinity: 'Infinity',
  textQuote: '',
  timeQuote: '',
  numberQuote: '',
  reserved: [],
  text: oneLine,
  other(value: unknown): string {
    if (types.isDate(value)) return value.toISOString();
    return typeof value === 'object' ? cellJson(value) : oneLine(String(value));
  },
};

function spell(batch: KeyVal): Buffer {
  const columns = columnsOfBatch(batch);
  return spellRows(columns, batch.length, separatedBy('\t', columns.length), STYLE);
}

export const textWriter: FormatWriter<TextOutputOptions> = {
  extension: (options) => withGzip('.txt', options),
  open: (file, options) => batchwiseWriter(file, options, spell),
};
