import { Column } from '../../frame/column';
import { KeyVal } from '../../frame/keyval';
import type { TaskContext, TaskLogic } from '../../job/logic';
import type { JobOptions } from '../../mapreduce/job-options';
import { checkFindingCount, HIT_LENGTH, NO_HITS, type Tally } from '../correlate/hits';
import { joinTallies } from '../correlate/outcome';
import { isPlainPearson, type Patch, pairCount, type Question, tallyPatch } from '../correlate/patch';
import type { Track } from '../series/series';
import { shareOut } from './share-out';
import { withSharedMemory } from './shared-memory';

interface ExactArgs {
  /** Rows as long as the track: its times, and then the signals of this round. */
  readonly table: Float64Array;
  readonly length: number;
  readonly rowOf: ReadonlyMap<number, number>;
  readonly question: Question;
}

const ROUND = { bytes: 2 ** 28, pairs: 2 ** 23 };
const COUNTERS = 'findCorrelations';
/** About how much more a pair costs with lags or ranks than without. */
const SLOW_PAIR = 40;

/** Takes patches, and emits the numbers of their hits. */
export function exactLogic({ table, length, rowOf, question }: ExactArgs, context: TaskContext): TaskLogic {
  const row = (index = 0): Float64Array => table.subarray(index * length, (index + 1) * length);
  return {
    map(chunk: KeyVal): KeyVal {
      const { hits, tests, unmatched } = joinTallies(
        chunk.values.map((patch: Patch) => tallyPatch(row(0), (signal) => row(rowOf.get(signal)), patch, question)),
        'consume',
      );
      context.count(COUNTERS, 'Tests', tests);
      context.count(COUNTERS, 'Unmatched pairs', unmatched);
      return KeyVal.of(null, Column.ofNumbers(hits));
    },
  };
}

/** Runs of patches whose signals fit in the table. */
function roundsOf(patches: readonly Patch[], mostRows: number): { patches: Patch[]; rowOf: Map<number, number> }[] {
  const rounds: ReturnType<typeof roundsOf> = [];
  let pairs = 0;
  for (const patch of patches) {
    let round = rounds.at(-1);
    const added = patch.signals.filter((signal) => !round?.rowOf.has(signal)).length;
    if (!round || round.rowOf.size + added > mostRows || pairs > ROUND.pairs) {
      round = { patches: [], rowOf: new Map() };
      rounds.push(round);
      pairs = 0;
    }
    round.patches.push(patch);
    pairs += pairCount(patch);
    for (const signal of patch.signals) if (!round.rowOf.has(signal)) round.rowOf.set(signal, round.rowOf.size + 1);
  }
  return rounds;
}

/** Tallies the patches in double precision. Workers see only the signals of one round, so the data is never doubled. */
export async function tallyPatches(
  { time, values }: Track,
  patches: readonly Patch[],
  question: Question,
  options: JobOptions,
): Promise<Tally> {
  const { length } = time;
  const rounds = roundsOf(patches, ROUND.bytes / (8 * length));
  const rows = 1 + rounds.reduce((most, { rowOf }) => Math.max(most, rowOf.size), 0);
  const workOf = (patch: Patch): number =>
    length * (12 * patch.signals.length + pairCount(patch) * (isPlainPearson(question) ? 1 : SLOW_PAIR));
  const tallies: Tally[] = [];
  await withSharedMemory(8 * length * rows, async (buffer) => {
    const table = new Float64Array(buffer, 0, length * rows);
    table.set(time);
    for (const { patches: own, rowOf } of rounds) {
      for (const [signal, row] of rowOf) table.set(values[signal], row * length);
      const program = { module: __filename, name: exactLogic.name, args: { table, length, rowOf, question } };
      const { batches, summary } = await shareOut(own, workOf, program, options);
      const counts = summary.counters[COUNTERS];
      tallies.push({ hits: NO_HITS, tests: counts.Tests, unmatched: counts['Unmatched pairs'] });
      for (const batch of batches) tallies.push({ hits: batch.values, tests: 0, unmatched: 0 });
      checkFindingCount(tallies.reduce((total, { hits }) => total + hits.length / HIT_LENGTH, 0));
    }
  });
  return joinTallies(tallies, 'consume');
}
