import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { TextList } from '../../frame/text-list';
import type { PlannedInput } from '../../mapreduce/planned-input';
import { collectJob } from '../../mapreduce/submit';
import { discard } from '../discard';
import { fileLabel } from '../roles/file-labels';
import type { Roles } from '../roles/roles';
import { SentinelWatch } from '../sentinels/watch';
import { readingsIn, seriesOf } from './device-series';
import { NO_SERIES, type OneSeries, type SeriesRequest } from './gather';
import { BLOCK_HEADER, blocksProgram } from './one-device-task';

type Request = SeriesRequest & { readonly input: PlannedInput };

/** Below this many numbers, a view costs more than copying them one by one. */
const SHORT_RUN = 48;

function blocksIn(numbers: Float64Array, columns: number): Float64Array[] {
  const blocks: Float64Array[] = [];
  for (let start = 0, end = 0; start < numbers.length; start = end) {
    end += BLOCK_HEADER.length + columns * numbers[start + BLOCK_HEADER.rows];
    blocks.push(numbers.subarray(start, end));
  }
  return blocks;
}

function copyBlock(block: Float64Array, columns: readonly Float64Array[], start: number): void {
  const rows = block[BLOCK_HEADER.rows] | 0;
  for (let column = 0, from = BLOCK_HEADER.length; column < columns.length; column++, from += rows) {
    const into = columns[column];
    if (rows >= SHORT_RUN) into.set(block.subarray(from, from + rows), start);
    else for (let row = 0; row < rows; row++) into[start + row] = block[from + row];
  }
}

/** Laid out as `readingsIn` does it. */
function readingsOf(blocks: readonly Float64Array[], names: readonly string[], labels: readonly string[]): Frame {
  const rows = blocks.reduce((total, block) => total + block[BLOCK_HEADER.rows], 0);
  const columns = names.map(() => new Float64Array(rows));
  const files = new Int32Array(labels.length > 0 ? rows : 0);
  let start = 0;
  for (const block of blocks) {
    copyBlock(block, columns, start);
    files.fill(block[BLOCK_HEADER.file], start, start + block[BLOCK_HEADER.rows]);
    start += block[BLOCK_HEADER.rows];
  }
  const vectors = columns.map(Column.ofNumbers);
  if (labels.length === 0) return new Frame(names, vectors, rows);
  // Rows from memory have the number after the last file's.
  const file = Column.of({ type: 'text', values: files, dictionary: TextList.of([...labels, '']) });
  return new Frame([...names, 'file'], [...vectors, file], rows);
}

function columnNames({ signals, time }: Roles): string[] {
  return [...Object.keys(signals), ...(time.length > 0 ? ['time'] : [])];
}

async function readOneDevice(request: Request): Promise<{ readings: Frame; notes: readonly string[] } | null> {
  const { name, input, roles, options } = request;
  // A frame's own arrays serve as the series, so that searching it does not double it.
  if (input.files.length === 0 && roles.by.length === 0)
    return { readings: readingsIn(await input.head(Infinity), roles, null), notes: [] };
  const paths = roles.files === 'signals' ? input.files.map(({ path }) => path) : [];
  const program = blocksProgram({ roles, paths });
  const { batches, summary } = await collectJob({ name, sources: [input], program, options });
  const names = columnNames(roles);
  const numbers: Float64Array[] = batches.map((batch) => batch.values);
  const blocks = numbers.flatMap((part) => blocksIn(part, names.length));
  if (blocks.some((block) => block[BLOCK_HEADER.rows] === 0)) return null;
  const labels = paths.map((path) => fileLabel(path, roles.naming));
  const readings = readingsOf(blocks, names, labels);
  discard(numbers);
  return { readings, notes: summary.notes };
}

/** The whole input as one series on this thread, with no shuffle. `null` if it turns out to have several devices. */
export async function oneDevice(request: Request): Promise<OneSeries | null> {
  const { roles, align, codes } = request;
  const read = await readOneDevice(request);
  if (!read) return null;
  const notes = [...read.notes];
  const watch = new SentinelWatch(codes);
  const series =
    read.readings.numRows === 0
      ? NO_SERIES
      : seriesOf(roles.firstDevice, read.readings, { roles, align, watch }, (text) => notes.push(text));
  return { series, extremes: [watch.extremes()], notes };
}
