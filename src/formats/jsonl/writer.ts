import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { itemsToArray } from '../../frame/items';
import type { KeyVal } from '../../frame/keyval';
import type { FormatWriter } from '../format';
import { cellJson } from '../output/cell-json';
import { spellRows } from '../output/rows';
import type { Style } from '../output/style';
import { batchwiseWriter, type TextOutputOptions, withGzip } from '../output/text-output';
import type { JsonlOptions } from './options';

const STYLE: Style = {
  missing: 'null',
  decimalMark: '.',
  // JSON has no word for it, but this number is valid and reads back as infinity.
  infinity: '1e999',
  textQuote: '"',
  timeQuote: '"',
  numberQuote: '',
  reserved: [],
  text: JSON.stringify,
  other: cellJson,
};

function spellRecords(batch: KeyVal): Buffer {
  const { keyItems, valueItems, length } = batch;
  if (!keyItems && valueItems instanceof Column) return spellRows([valueItems], length, ['', '\n'], STYLE);
  const { columns, vectors } = batch.toFrame();
  const gaps = columns.map((name, index) => `${index === 0 ? '{' : ','}${JSON.stringify(name)}:`);
  return spellRows(vectors, length, [...gaps, columns.length > 0 ? '}\n' : '{}\n'], STYLE);
}

/** rmr2's form, in which each side is a list of items. */
function spellPairs({ keyItems, valueItems, length }: KeyVal): Buffer {
  const sides = (keyItems ? [keyItems, valueItems] : [valueItems]).map((items) =>
    items instanceof Frame ? Column.from(itemsToArray(items)) : items,
  );
  return spellRows(sides, length, keyItems ? ['[', ']\t[', ']\n'] : ['[', ']\n'], STYLE);
}

export const jsonlWriter: FormatWriter<JsonlOptions & TextOutputOptions> = {
  extension: (options) => withGzip('.jsonl', options),
  open: (file, options) => batchwiseWriter(file, options, options.keyValue ? spellPairs : spellRecords),
};
