// Lines that a pattern with named groups turns into a frame.
import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import { textData } from '../../frame/text-data';
import type { Fault } from '../csv/faults';
import { excerpt } from '../csv/field-text';
import type { CsvShared, Revision } from '../csv/plan-types';
import { badValue } from '../csv/values';
import { RowFaults, readCodedValues, rulesOf, withLine } from '../field-values';
import type { PlanRequest, ReadContext, ReadPlan } from '../format';
import { type LineBlock, readLines } from '../source/lines';
import { conform } from '../table-schema';
import { type LinePiece, linesIn, startOfLine } from './lines';
import { compilePattern, type TextOptions } from './options';

const SAMPLED_FILES = 16;
const SAMPLE_BYTES = 1 << 16;

const patternOf = (options: TextOptions): ReturnType<typeof compilePattern> =>
  compilePattern(options.pattern as RegExp);

export async function planPatterned(
  { options, revisions }: PlanRequest<TextOptions>,
  pieces: LinePiece[],
): Promise<ReadPlan<CsvShared, LinePiece['detail']>> {
  const { FieldTypes } = require('../field-types') as typeof import('../field-types');
  const { expression, names } = patternOf(options);
  const types = new FieldTypes(options, revisions);
  const gather = async (piece: LinePiece, isSurvey: boolean): Promise<void> => {
    const { source } = piece.detail;
    for await (const { bytes } of readLines(piece, source, { blockSize: SAMPLE_BYTES })) {
      for (const line of linesIn(bytes, source.encoding)) {
        const groups = expression.exec(line)?.groups ?? {};
        for (const name of names) if (groups[name] && types.wants(name)) types.of(name).add(groups[name].trim());
      }
      if (!isSurvey) return;
    }
  };
  for (const piece of pieces.filter(({ start }) => start === 0).slice(0, SAMPLED_FILES)) await gather(piece, false);
  const isSurvey = types.needsDates || (revisions as Revision[]).some(({ kind }) => kind === 'survey');
  for (const piece of isSurvey ? pieces : []) await gather(piece, true);
  const { shared, notes } = types.decide(names, isSurvey);
  const empty = conform({ names, types: shared.columns.map(({ type }) => type) }, 0, () => null);
  return { shared, pieces, notes: notes.filter((note) => note !== undefined), empty };
}

function mismatch(line: string, offset: number): Fault {
  return { offset, problem: `${excerpt(line)} does not match the pattern`, advice: 'Widen `pattern`.' };
}

export async function* readPatterned(
  piece: LinePiece,
  shared: CsvShared,
  context: ReadContext,
): AsyncGenerator<KeyVal> {
  const { expression, names } = patternOf(shared.options);
  const { source } = piece.detail;
  const allRules = rulesOf(shared);
  const faults = new RowFaults(piece, shared.options.onBadRow === 'skip');

  const frameOf = ({ bytes, offset }: LineBlock): Frame => {
    const records: Record<string, string | undefined>[] = [];
    const lineOfRow: number[] = [];
    linesIn(bytes, source.encoding).forEach((line, index) => {
      if (line.trim() === '') return;
      const groups = expression.exec(line)?.groups;
      if (groups) lineOfRow[records.push(groups) - 1] = index;
      else faults.add(() => mismatch(line, offset + startOfLine(bytes, index)));
    });
    const vectors = allRules.map((rules) => {
      const { name, type } = rules.column;
      if (type === 'text') {
        const cellOf = (record: (typeof records)[0]): unknown =>
          !rules.markers.texts.has(record[name] as string) && record[name];
        return Column.lazy(type, records.length, () => textData(records.map(cellOf)));
      }
      const { values, dictionary } = textData(records.map((record) => record[name]));
      const onBad = (row: number, text: string): void =>
        faults.add(() => badValue(text, rules, offset + startOfLine(bytes, lineOfRow[row])), row);
      const texts = dictionary.map((text) => text.trim());
      return Column.of(readCodedValues(values, texts, rules, onBad));
    });
    return faults.withoutBadRows(new Frame(names, vectors, records.length));
  };

  try {
    for await (const block of readLines(piece, source, { context })) {
      const frame = frameOf(block);
      if (frame.numRows > 0) yield KeyVal.of(null, frame);
    }
  } catch (error) {
    throw await withLine(error);
  }
  await faults.report(context);
}
