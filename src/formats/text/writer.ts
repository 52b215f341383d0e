import { types } from 'node:util';
import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import { columnsIn } from '../../frame/items';
import type { KeyVal } from '../../frame/keyval';
import { boundedRuns } from '../batch-size';
import type { FormatWriter } from '../format';
import { cellJson } from '../output/cell-json';
import { type Style, separatedBy, spellRows } from '../output/rows';
import { RUN_BYTES, TextOutput, type TextOutputOptions, withGzip } from '../output/text-output';

const LINES_AT_ONCE = 2048;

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
  timeQuote: '',
  numberQuote: '',
  text: oneLine,
  other(value: unknown): string {
    if (types.isDate(value)) return value.toISOString();
    return typeof value === 'object' ? cellJson(value) : oneLine(String(value));
  },
};

/** Plain lines are joined as they are, since they are mostly distinct and a dictionary would not pay. */
function* spell(batch: KeyVal): Generator<Buffer> {
  const { keyItems, valueItems } = batch;
  if (!keyItems && valueItems instanceof Column && valueItems.type === 'text') {
    const lines = valueItems.toContainer() as (string | null)[];
    for (let start = 0; start < lines.length; start += LINES_AT_ONCE) {
      yield Buffer.from(
        `${lines
          .slice(start, start + LINES_AT_ONCE)
          .map((line) => oneLine(line ?? ''))
          .join('\n')}\n`,
      );
    }
    return;
  }
  for (const { run } of boundedRuns(batch, RUN_BYTES)) {
    const columns = [...(run.keyItems ? columnsIn(run.keyItems) : []), ...columnsIn(run.valueItems)];
    yield spellRows(columns, run.length, separatedBy('\t', columns.length), STYLE);
  }
}

export const textWriter: FormatWriter<TextOutputOptions> = {
  extension: (options) => withGzip('.txt', options),
  open(file, options) {
    const output = new TextOutput(file, options);
    return {
      async write(batch: KeyVal): Promise<void> {
        for (const bytes of spell(batch)) await output.write(bytes);
      },
      finish: () => output.finish(),
    };
  },
};
