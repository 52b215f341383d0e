import { unknownColumn } from '../../common/suggest';
import type { FileStatus } from '../../storage/file-system';
import { mapInBatches } from '../bytes';
import { isIdName } from '../csv/column-evidence';
import type { ColumnPlan, Revision } from '../csv/plan-types';
import { FieldTypes } from '../field-types';
import type { Piece, PlanRequest, ReadPlan } from '../format';
import { sampleLines } from '../sample';
import { isJsonPair } from '../sniff';
import { cutSource } from '../source/source';
import { conform, distinctNames } from '../table-schema';
import { isTimeName } from '../time/time-reader';
import type { JsonlDetail } from './chunks';
import { explodedNames, type JsonlOptions } from './options';
import { BARE_KEY, type JsonlShared, type NewFields, type PlannedField } from './plan-types';
import { Kind } from './scanner';
import { type Found, survey } from './survey';

/** Each surprise costs a new start, so after this many the whole input is searched once. */
const MOST_SURPRISES = 3;
const DECIMAL = /^-?\d+(\.\d+)?$/;
const VERSION_NAME = /version|firmware|release|(^|[._])(ver|fw|rev)$/i;
const SCALARS = Kind.number | Kind.string;
const ANYTHING = SCALARS | Kind.boolean | Kind.array;

/** Merges what was found, in order. A field's type follows from its first values, so later ones add only kinds. */
class Findings {
  readonly fields = new Map<string, Found>();

  add(found: readonly Found[], dated?: ReadonlySet<string>): void {
    for (const field of found) {
      const known = this.fields.get(field.key) ?? { ...field, samples: [] };
      const isWanted = known.samples.length === 0 || dated?.has(field.key);
      const samples = isWanted ? known.samples.concat(field.samples) : known.samples;
      this.fields.set(field.key, { ...known, kinds: known.kinds | field.kinds, samples });
    }
  }

  /** Keys of the objects that hold the fields. Being null in some lines does not make one a column. */
  parents(): Set<string> {
    const paths = [...this.fields.values()].flatMap(({ path }) => path.map((_, depth) => path.slice(0, depth)));
    return new Set(paths.map((path) => JSON.stringify(path)));
  }

  typed({ options, revisions }: PlanRequest<JsonlOptions>): { columns: Found[]; names: string[]; types: FieldTypes } {
    const parents = this.parents();
    const columns = [...this.fields.values()].filter(({ key, kinds }) => kinds & ANYTHING || !parents.has(key));
    const names = distinctNames(columns.map(({ path }) => (path.length > 0 ? path.join('.') : 'value')));
    const types = new FieldTypes(options, revisions);
    for (const [index, { samples }] of columns.entries()) for (const text of samples) types.of(names[index]).add(text);
    return { columns, names, types };
  }
}

/** Some loggers put every value in quotes. Whole numbers in quotes are as likely to be codes, and so stay text. */
function quotedNumbers({ kinds, samples }: Found, { name, basis }: ColumnPlan): 'readings' | 'digits' | null {
  const areQuoted = (kinds & ANYTHING) === Kind.string && samples.length > 0 && basis !== 'declared';
  if (!areQuoted || isIdName(name) || VERSION_NAME.test(name) || !samples.every((text) => DECIMAL.test(text)))
    return null;
  return samples.some((text) => text.includes('.')) ? 'readings' : 'digits';
}

function quotingNote(found: Found, guess: ColumnPlan): string[] {
  const kind = guess.type === 'number' ? quotedNumbers(found, guess) : null;
  const type = kind === 'readings' ? 'numbers' : 'text';
  return kind
    ? [`Column '${guess.name}' holds numbers in quotes, and is read as ${type}. \`types\` can say otherwise.`]
    : [];
}

/** JSON tells strings from numbers, so most text stays text where the CSV rules would parse it. */
function planField(found: Found, guess: ColumnPlan): { field: PlannedField; column: ColumnPlan } {
  const { key, kinds, samples } = found;
  const seen = kinds & ANYTHING;
  const as = (type: ColumnPlan['type'], takes: number, isAny = false): ReturnType<typeof planField> => ({
    field: { key, takes: takes | seen | Kind.nothing, isAny },
    column: guess.basis === 'declared' ? guess : { ...guess, type, basis: 'seen' },
  });
  if (guess.basis === 'declared') return as(guess.type, ANYTHING);
  const isMixed = (seen & (seen - 1)) !== 0;
  if (seen & Kind.array || (isMixed && (seen & Kind.boolean || key === BARE_KEY))) return as('text', ANYTHING, true);
  if (seen === Kind.boolean) return as('boolean', 0);
  const takes = samples.length > 0 && key !== BARE_KEY ? SCALARS : 0;
  if (quotedNumbers(found, guess) === 'readings') return as(guess.type, takes);
  if (seen === Kind.string) return as(guess.type === 'time' && !guess.isEpoch ? 'time' : 'text', takes);
  return as(guess.type, seen === 0 && !isTimeName(guess.name) ? Kind.number : takes);
}

async function openFile(
  file: FileStatus,
  { options, splitSize }: PlanRequest<JsonlOptions>,
): Promise<{ pieces: Piece<JsonlDetail>[]; hasPairs: boolean }> {
  const { source, lines } = await sampleLines(file, options.encoding);
  const isArray = lines.length === 1 && /^\s*\[\s*\{/.test(lines[0]) && !lines[0].includes('\t');
  return { pieces: cutSource(file, source, splitSize, { source, isArray }), hasPairs: isJsonPair(lines[0] ?? '') };
}

export async function planJsonl(request: PlanRequest<JsonlOptions>): Promise<ReadPlan<JsonlShared, JsonlDetail>> {
  const { options } = request;
  const revisions = request.revisions as readonly (Revision | NewFields)[];
  const files = await mapInBatches(request.files, (file) => openFile(file, request));
  const pieces = files.flatMap((file) => file.pieces);
  if (options.keyValue ?? files.some((file) => file.hasPairs))
    return { shared: { options, table: null }, pieces, notes: [] };

  const findings = new Findings();
  for (const file of files) findings.add(await survey(file.pieces[0], options, 'head'));
  const surprises = revisions.filter((revision) => revision.kind === 'fields');
  for (const { found } of surprises) findings.add(found);
  let { columns, names, types } = findings.typed(request);
  const unseenArray = (): string | undefined =>
    explodedNames(options).find((name) => !names.some((column) => column === name || column.startsWith(`${name}.`)));
  const needsDates = types.needsDates || revisions.some(({ kind }) => kind === 'survey');
  const isSurvey =
    needsDates ||
    surprises.length >= MOST_SURPRISES ||
    unseenArray() !== undefined ||
    types.unknownNames(names).length > 0;
  if (isSurvey) {
    const dated = new Set(columns.filter((_, at) => types.of(names[at]).holdsTimes).map(({ key }) => key));
    for (const piece of pieces) findings.add(await survey(piece, options, 'all', dated), dated);
    ({ columns, names, types } = findings.typed(request));
  }
  const unseen = unseenArray();
  if (unseen !== undefined && names.length > 0) throw unknownColumn(unseen, names);

  const guessed = types.decide(names, isSurvey);
  const planned = columns.map((found, at) => planField(found, guessed.shared.columns[at]));
  const notes = guessed.notes.filter((note, at): note is string => {
    const { field, column } = planned[at];
    const isPlainText = columns[at].kinds & Kind.number ? false : !types.of(names[at]).holdsTimes;
    return note !== undefined && !field.isAny && !isPlainText && column.type === guessed.shared.columns[at].type;
  });
  notes.push(...columns.flatMap((found, at) => quotingNote(found, guessed.shared.columns[at])));
  const table = {
    fields: planned.map(({ field }) => field),
    parents: [...findings.parents()],
    rules: { ...guessed.shared, columns: planned.map(({ column }) => column) },
  };
  const isBare = columns.length === 1 && columns[0].key === BARE_KEY;
  const schema = { names, types: planned.map(({ field, column }) => (field.isAny ? ('any' as const) : column.type)) };
  return { shared: { options, table }, pieces, notes, empty: isBare ? undefined : conform(schema, 0, () => null) };
}
