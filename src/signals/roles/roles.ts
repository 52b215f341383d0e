import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import type { Cell } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { groupRows } from '../../frame/group';
import { itemAt } from '../../frame/items';
import type { Input } from '../../mapreduce/input';
import type { JobOptions } from '../../mapreduce/job-options';
import { describeInput, type PlannedInput } from '../../mapreduce/planned-input';
import { ID_NAME, plainName } from './column-names';
import { findDeviceColumn } from './device-column';
import type { FileNaming } from './file-labels';
import { fileRoles } from './file-roles';
import { devicesOf } from './rows';
import { isWhole } from './sample-evidence';
import { checkSignal, isLabel, numbersAsText, passedOverNotes } from './signal-columns';
import { checkTimeColumns, findClock, findNumericTimes } from './time-columns';

/** Which columns are what. All are inferred when left out. */
export interface RoleOptions {
  /** The column or columns that tell devices apart. `'file'` makes each file a device, and `null` pools all rows. */
  readonly by?: string | readonly string[] | null;
  /** The column of times, or a date and a time of day. `null` takes the rows in their order. */
  readonly time?: string | readonly string[] | null;
  /** The signals. By default, every column of numbers that is not a time, a row counter, an id or a label. */
  readonly columns?: readonly string[];
  /** Columns that are not signals, such as set points and modes. */
  readonly exclude?: readonly string[];
}

export const ROLE_OPTIONS: readonly string[] = ['by', 'time', 'columns', 'exclude'];

export interface RoleRequest extends RoleOptions {
  /** A signal whatever its name, and the first. */
  readonly reference?: string;
  /** The only signal. */
  readonly across?: string;
  /** Whether the analysis can do with the order of the rows where the dates cannot be read. */
  readonly timeIsOptional?: boolean;
}

/** Plain data, so that it can travel to tasks. */
export interface Roles {
  readonly by: readonly string[];
  /** Whether the files are parts of one log, or one to a device, or one to a signal. */
  readonly files: 'pooled' | 'devices' | 'signals';
  readonly naming: FileNaming;
  /** The number of devices in the first rows. */
  readonly interleaved: number;
  /** The value of `by` in the first row. */
  readonly firstDevice: Cell;
  /** None, one, or a date and a time of day. */
  readonly time: readonly string[];
  /** Whether the time is in milliseconds since 1970, and not plain numbers. */
  readonly clock: boolean;
  /** The zone that the dates were read in, which a time of day is in as well. */
  readonly timeZone?: string;
  readonly signals: readonly string[];
  readonly notes: readonly string[];
  /** Those of the notes that say why a column is no signal. */
  readonly passedOver: readonly string[];
}

const SAMPLE = { rows: 1000, leastRows: 50, cells: 100_000, longCells: 2_000_000 };

function nameList(option: string, value: unknown): string[] | undefined {
  if (value === undefined) return undefined;
  const names = value === null ? [] : [value].flat();
  if (names.every((name) => typeof name === 'string')) return [...new Set(names)];
  throw badOption(option, value, 'a column name or an array of them');
}

function clockOf(sample: Frame, timeIsOptional: boolean, notes: string[]): string[] {
  try {
    return findClock(sample);
  } catch (error) {
    if (!timeIsOptional || !(error instanceof TsmrError) || !error.message.includes('timeFormat')) throw error;
    notes.push(
      `The rows were taken in their order, as the dates are not needed and could not be read. ${error.message}`,
    );
    return [];
  }
}

async function resolveRoles(input: PlannedInput, request: RoleRequest): Promise<Roles> {
  const width = input.empty.toFrame().columns.length;
  const sample = await input.head(Math.max(SAMPLE.leastRows, Math.min(SAMPLE.rows, Math.floor(SAMPLE.cells / width))));
  if (sample.numRows === 0 && !(input.empty.valueItems instanceof Frame && width > 0)) {
    throw new TsmrError(
      'BAD_DATA',
      `There is nothing to analyse: ${input.files[0]?.path ?? 'the input'} has no rows and no columns.`,
    );
  }
  const notes: string[] = [];
  const byFile = request.by === 'file' && !sample.columns.includes('file') && input.files.length > 0;
  const givenBy = byFile ? [] : nameList('by', request.by);
  const givenTime = nameList('time', request.time);
  const columns = nameList('across', request.across) ?? nameList('columns', request.columns ?? undefined);
  const reference = nameList('reference', request.reference) ?? [];
  const exclude = nameList('exclude', request.exclude) ?? [];
  sample.select(givenBy ?? [], exclude);
  if ((givenTime?.length ?? 0) > 2) throw badOption('time', givenTime, 'one column, or a date and a time of day');
  checkTimeColumns(sample, givenTime ?? []);

  const clock = givenTime ?? clockOf(sample, request.timeIsOptional ?? false, notes);
  const claimed = new Set([...clock, ...reference, ...(columns ?? [])]);
  const named = clock.length > 0 ? clock : findNumericTimes(sample, sample.select(), false).slice(0, 1);
  const device = await findDeviceColumn(
    sample,
    sample.columns.filter((name) => !claimed.has(name) && !named.includes(name)),
    sample.select(named).vectors,
    () => input.head(Math.floor(SAMPLE.longCells / width)),
  );
  const by = givenBy ?? (device === undefined ? [] : [device]);
  if (!givenBy && device !== undefined)
    notes.push(`Each value of '${device}' was taken for a device. \`by: null\` pools all rows.`);

  const devices = sample.select(by.length > 0 || device === undefined ? by : device);
  const numericTimes = findNumericTimes(sample, devices, clock.length > 0).filter((name) => !by.includes(name));
  const time = givenTime ?? (clock.length > 0 ? clock : numericTimes.slice(0, 1));
  const taken = new Set([...by, ...time]);
  const numbers = sample.columns.filter((name, index) => sample.vectors[index].type === 'number' && !taken.has(name));
  const isBookkeeping = (name: string): boolean =>
    name === device || numericTimes.includes(name) || (ID_NAME.test(plainName(name)) && isWhole(sample.col(name)));
  const labels = numbers.filter((name) => isLabel(sample, name));
  const numeric = numbers.filter((name) => !isBookkeeping(name) && !labels.includes(name));

  const found = { byFile, hasDevices: by.length > 0, isTimed: time.length > 0, numeric };
  const { files, naming } = await fileRoles(input, request, found, notes);
  // With a file to each signal, the reference may be the name of a file.
  const first = reference.filter((name) => files !== 'signals' || sample.columns.includes(name));
  const excluded = new Set(exclude);
  const signals = [...new Set([...first, ...(columns ?? numeric).filter((name) => !excluded.has(name))])];
  for (const name of [...first, ...(columns ?? [])]) checkSignal(sample, name);

  const isUnasked = (name: string): boolean => !excluded.has(name) && !first.includes(name);
  const bookkeeping = [...(givenTime || clock.length > 0 ? [] : time), ...numbers.filter(isBookkeeping)];
  const unused = sample.columns.filter((name) => !taken.has(name) && !excluded.has(name) && name !== device);
  const passedOver = columns
    ? []
    : [...passedOverNotes(bookkeeping.filter(isUnasked), labels.filter(isUnasked)), ...numbersAsText(sample, unused)];
  return {
    by,
    files,
    naming,
    interleaved: groupRows(sample.select(by)).firstRows.length,
    firstDevice: by.length > 0 && sample.numRows > 0 ? itemAt(devicesOf(sample, { by, files, naming }, null), 0) : null,
    time,
    clock: time.length > 0 && sample.col(time[0]).type !== 'number',
    signals,
    notes: [...notes, ...passedOver],
    passedOver,
  };
}

function schemaOf(input: PlannedInput): string {
  const { columns, vectors } = input.empty.toFrame();
  return JSON.stringify([columns, vectors.map(({ type }) => type)]);
}

/**
 * Decides the roles of the columns from the first rows, and runs an analysis with them. If reading on shows a new
 * column or another type, both are done again.
 */
export async function withRoles<Result>(
  input: Input,
  request: RoleRequest,
  options: JobOptions,
  run: (roles: Roles, planned: PlannedInput) => Promise<Result>,
): Promise<Result> {
  const planned = await describeInput(input, options);
  for (;;) {
    const schema = schemaOf(planned);
    const { timeZone } = (planned.fileSections[0]?.format.options ?? {}) as Pick<Roles, 'timeZone'>;
    const roles = { ...(await resolveRoles(planned, request)), timeZone };
    if (schemaOf(planned) !== schema) continue;
    const result = await run(roles, planned);
    if (schemaOf(planned) === schema) return result;
  }
}
