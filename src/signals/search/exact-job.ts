import { Column } from '../../frame/column';
import { KeyVal } from '../../frame/keyval';
import type { TaskContext, TaskLogic } from '../../job/logic';
import type { JobOptions } from '../../mapreduce/job-options';
import { checkFindingCount, HitList, hitCount, joinTallies, type Tally } from '../correlate/hits';
import { meanOf } from '../pearson';
import type { Track } from '../series/series';
import { ProfileTable } from '../significance/profile-table';
import { type Patch, PREPARATION, pairCount } from './patch';
import { isPlainPearson, type Question } from './question';
import { shareOut } from './share-out';
import { withSharedMemory } from './shared-memory';
import { type Searched, tallyPatch } from './tally-patch';

interface ExactArgs {
  /** Rows as long as the track: its times, and then the signals of this round. */
  readonly table: Float64Array;
  readonly length: number;
  readonly rowOf: ReadonlyMap<number, number>;
  readonly means: Float64Array;
  readonly profiles: SharedArrayBuffer;
  readonly question: Question;
}

const ROUND = { bytes: 2 ** 28, pairs: 2 ** 23 };
const COUNTERS = 'findCorrelations';
/** About how much more a pair costs with lags or ranks than without. */
const SLOW_PAIR = 40;

/** Takes patches, and emits the numbers of their hits. */
export function exactLogic(args: ExactArgs, context: TaskContext): TaskLogic {
  const { table, length, rowOf, means, profiles, question } = args;
  const row = (index = 0): Float64Array => table.subarray(index * length, (index + 1) * length);
  const searched: Searched = {
    time: row(0),
    valuesOf: (signal) => row(rowOf.get(signal)),
    meanOf: (signal) => means[signal],
    profiles: new ProfileTable(profiles),
    found: new HitList(),
  };
  return {
    *map(chunk: KeyVal): Generator<KeyVal> {
      for (const patch of chunk.values) {
        const { hits, tests, unmatched } = tallyPatch(searched, patch, question);
        context.count(COUNTERS, 'Tests', tests);
        context.count(COUNTERS, 'Unmatched pairs', unmatched);
        for (const part of hits) yield KeyVal.of(null, Column.ofNumbers(part));
      }
    },
  };
}

/** In products of two doubles, for each sample. A tile computes about one pair in vain for each that is open. */
function workOf(patch: Patch, question: Question): number {
  const pairs = Math.min(pairCount(patch), 2 * (patch.open?.length ?? Infinity));
  return PREPARATION * patch.signals.length + pairs * (isPlainPearson(question) ? 1 : SLOW_PAIR);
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
    pairs += patch.open?.length ?? pairCount(patch);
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
  const means = new Float64Array(values.length);
  const profiles = new SharedArrayBuffer(ProfileTable.bytesFor(values.length));
  const tallies: Tally[] = [];
  await withSharedMemory(8 * length * rows, async (buffer) => {
    const table = new Float64Array(buffer, 0, length * rows);
    table.set(time);
    for (const { patches: own, rowOf } of rounds) {
      for (const [signal, row] of rowOf) {
        table.set(values[signal], row * length);
        means[signal] = meanOf(values[signal]);
      }
      const args: ExactArgs = { table, length, rowOf, means, profiles, question };
      const program = { module: __filename, name: exactLogic.name, args };
      const { batches, summary } = await shareOut(own, (patch) => length * workOf(patch, question), program, options);
      const counts = summary.counters[COUNTERS];
      const hits = batches.map((batch) => batch.values);
      tallies.push({ hits, tests: counts.Tests, unmatched: counts['Unmatched pairs'] });
      checkFindingCount(hitCount(joinTallies(tallies).hits));
    }
  });
  return joinTallies(tallies);
}
