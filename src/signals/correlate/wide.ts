import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { itemsToArray } from '../../frame/items';
import { collectJob } from '../../mapreduce/submit';
import { discard } from '../discard';
import type { Roles } from '../roles/roles';
import { SentinelWatch } from '../sentinels/watch';
import { seriesOf } from '../series/device-series';
import { checkAlignment } from '../series/gather';
import type { Series } from '../series/series';
import type { GatheredRequest } from './gathered';
import type { Outcome } from './outcome';
import { type Block, blocksLogic } from './wide-task';

const WIDE = { leastSignals: 256, mostBytes: 2 ** 28 };

function mayBeOneWideDevice({ input, roles, across }: GatheredRequest): boolean {
  const startsWithOneDevice = roles.files === 'pooled' && roles.by.length > 0 && roles.interleaved === 1;
  const suitsOneThread = roles.signals.length >= WIDE.leastSignals && input.cost <= WIDE.mostBytes;
  return across === undefined && startsWithOneDevice && suitsOneThread;
}

/** Laid out as `readingsIn` does it. The blocks are used up. */
function readingsOf(blocks: readonly Block[], roles: Roles): Frame {
  const rows = blocks.reduce((total, block) => total + block.rows, 0);
  const names = [...Object.keys(roles.signals), ...(roles.time.length > 0 ? ['time'] : [])];
  const all = new Float64Array(names.length * rows);
  let start = 0;
  for (const { rows: length, numbers } of blocks) {
    // The runs are short, and a view of each would cost more than copying it.
    for (let column = 0, from = 0; column < names.length; column++)
      for (let to = column * rows + start, end = to + length; to < end; to++) all[to] = numbers[from++];
    start += length;
  }
  discard(blocks.map(({ numbers }) => numbers));
  const vectors = names.map((_, column) => Column.ofNumbers(all.subarray(column * rows, (column + 1) * rows)));
  return new Frame(names, vectors, rows);
}

/**
 * The series of an input that is one device with very many signals, and otherwise `null`. A reducer would have all
 * its pairs to itself, and leave the other cores idle.
 */
export async function oneWideDevice(
  request: GatheredRequest,
): Promise<(Omit<Outcome, 'groups'> & { series: Series }) | null> {
  if (!mayBeOneWideDevice(request)) return null;
  const { name, input, roles, align, codes, options } = request;
  checkAlignment(align);
  const program = { module: require.resolve('./wide-task'), name: blocksLogic.name, args: { roles } };
  const { batches, summary } = await collectJob({ name, sources: [input], program, options });
  const blocks: Block[] = batches.flatMap((batch) => itemsToArray(batch.valueItems));
  if (blocks.some(({ rows }) => rows === 0)) return null;
  const notes = [...summary.notes];
  const watch = new SentinelWatch(codes);
  const series = seriesOf(roles.firstDevice, readingsOf(blocks, roles), { roles, align, watch }, (text) =>
    notes.push(text),
  );
  return { series, extremes: [watch.extremes()], notes };
}
