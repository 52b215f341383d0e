import { unknownColumn } from '../../common/suggest';
import { formatCount } from '../../common/units';
import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import type { Piece, PlanRequest, ReadPlan } from '../format';
import { wholeFile } from '../pieces';
import { cutSource } from '../source/source';
import { DateOrderEvidence } from '../time/date-order';
import { TimeReader } from '../time/time-reader';
import { alignPieces } from './align';
import { columnNames } from './chunks';
import { ColumnEvidence } from './column-evidence';
import { excerpt } from './field-text';
import { type FileStart, LayoutFinder } from './layout-finder';
import { type CsvOptions, checkCsvOptions, isByColumn } from './options';
import type { CsvDetail, CsvShared, Layout, Revision } from './plan-types';
import { survey } from './survey';

/** Files of one input tend to share their quirks, so only the first few speak of them. */
const MOST_NOTED_FILES = 3;
/** A column that has this many values in the sample takes no more from later files. */
const ENOUGH_VALUES = 250;
const OFFSET_IN_NAME = /\b(?:GMT|UTC) ?([-+]\d\d?(?::?\d\d)?)/;

/** The columns of all the files, matched by name, in order of first appearance. */
class InputColumns {
  readonly byName = new Map<string, ColumnEvidence>();
  readonly dates = new DateOrderEvidence();
  readonly layouts = new Set<Layout>();
  private readonly times: TimeReader;

  constructor(private readonly options: CsvOptions) {
    this.times = new TimeReader(options);
  }

  add({ detail: { layout }, rows }: FileStart): void {
    if (rows.length === 0 && this.layouts.has(layout)) return;
    this.layouts.add(layout);
    const { names } = layout;
    const data = rows.filter(({ cells, filled }) => {
      const fits = cells.length >= layout.leastFields && filled <= names.length;
      return (
        fits && !/^#+\s/.test(cells[0]) && (names.length === 1 || cells.some((cell, field) => cell !== names[field]))
      );
    });
    names.forEach((name, field) => {
      const column = this.byName.getOrInsertComputed(
        name,
        () => new ColumnEvidence(name, this.options, this.times, this.dates),
      );
      if (column.count < ENOUGH_VALUES) for (const { cells } of data) column.add(cells[field] ?? '');
    });
  }

  checkNamesInOptions(): void {
    const { types, missing } = this.options;
    for (const name of [types, missing].flatMap((option) => (isByColumn<unknown>(option) ? Object.keys(option) : []))) {
      if (this.byName.size > 0 && !this.byName.has(name)) throw unknownColumn(name, [...this.byName.keys()]);
    }
  }

  get notes(): string[] {
    const counts = new Map<string, number>();
    for (const { names } of this.layouts) for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
    const partial = [...counts].filter(([, count]) => count < this.layouts.size).map(([name]) => name);
    if (partial.length === 0) return [];
    return [`Some files lack the columns ${excerpt(partial.join("', '"))}, whose values are missing there.`];
  }
}

function timeNotes({ options, columns, dateOrder }: CsvShared): string[] {
  const times = columns.filter((column) => column.type === 'time');
  const notes: string[] = [];
  if (times.length > 0 && dateOrder !== 'none' && options.timeFormat === undefined) {
    notes.push(`Dates are read with the ${dateOrder.replace('First', '')} first. \`timeFormat\` can say otherwise.`);
  }
  if (times.length > 0 && options.timeZone !== undefined)
    notes.push(`Times with no offset are read in the zone '${options.timeZone}'.`);
  for (const { name } of options.timeZone === undefined ? times : []) {
    const offset = OFFSET_IN_NAME.exec(name)?.[1];
    if (offset)
      notes.push(`Column '${name}' is read as UTC. To apply the offset in its name, set \`timeZone: '${offset}'\`.`);
  }
  return notes;
}

export async function planCsv(request: PlanRequest<CsvOptions>): Promise<ReadPlan<CsvShared, CsvDetail>> {
  const { options, splitSize } = request;
  checkCsvOptions(options);
  const revisions = request.revisions as readonly Revision[];
  const isRevised = (kind: Revision['kind']): boolean => revisions.some((revision) => revision.kind === kind);
  const finder = new LayoutFinder(options, isRevised('unnamed'));
  const input = new InputColumns(options);
  const files: Piece<CsvDetail>[] = [];
  const fileNotes: (readonly string[])[] = [];
  let needsAligning = isRevised('cuts');
  for await (const [file, start] of finder.findAll(request.files)) {
    const notes = start?.notes ?? [`${file.path} is empty.`];
    if (notes.length > 0) fileNotes.push(notes);
    if (!start) continue;
    input.add(start);
    files.push(wholeFile(file, start.detail));
    needsAligning ||= start.rows.some(({ cells }) => cells.some((cell) => cell.includes('\n')));
  }
  input.checkNamesInOptions();

  const { dates } = input;
  const evidence = [...input.byName.values()];
  const isSurveyed = isRevised('survey');
  if (isSurveyed) {
    const open = evidence.filter((column) => column.decide(false).plan.basis === 'open');
    const times = options.timeFormat === undefined ? evidence.filter((column) => column.holdsTimes) : [];
    await survey(files, open, times, dates);
  }
  // A survey may retype a column, and whether it came before that column's surprise depends on where chunks end.
  for (const revision of revisions.slice(revisions.findIndex(({ kind }) => kind === 'survey') + 1)) {
    if (revision.kind === 'text') input.byName.get(revision.column)?.keepAsText(revision.example);
  }
  const decisions = evidence.map((column) => column.decide(isSurveyed));
  const dateOrder = isSurveyed ? dates.finalOrder : dates.order;
  const shared: CsvShared = {
    options,
    columns: decisions.map(({ plan }) => plan),
    dateOrder: dateOrder ?? 'none',
    ambiguousDate: isSurveyed && !dateOrder && options.timeFormat === undefined ? dates.doubtful : undefined,
    isSurveyed,
  };

  const pieces: Piece<CsvDetail>[][] = [];
  for (const { file, detail } of files) {
    const cut = cutSource(file, detail.source, splitSize, detail);
    pieces.push(needsAligning ? await alignPieces(cut) : cut);
  }
  const unnoted = fileNotes.length - MOST_NOTED_FILES;
  const notes = [
    ...fileNotes.slice(0, MOST_NOTED_FILES).flat(),
    ...(unnoted > 0 ? [`There are notes of this kind on ${formatCount(unnoted)} more of the files.`] : []),
    ...input.notes,
    ...decisions.flatMap(({ note }) => note ?? []),
    ...timeNotes(shared),
  ];
  const vectors = shared.columns.map(({ type }) => Column.missing(type, 0));
  const empty = KeyVal.of(null, new Frame(columnNames(shared), vectors, 0));
  return { shared, pieces: pieces.flat(), notes: [...new Set(notes)], empty };
}
