import { median } from 'simple-statistics';
import { firstDifference, isEmpty } from './agreement.mts';
import { ContenderProcess } from './contender-process.mts';
import type { Answer, Case } from './workload.mts';

export interface Measurement {
  readonly contender: string;
  readonly medianMs: number;
  readonly peakBytes: number | null;
}

export interface CaseResult {
  readonly name: string;
  readonly tsmr: readonly Measurement[];
  readonly peers: readonly Measurement[];
}

// V8 optimises in the background for several runs, which on few cores takes time from the job itself.
const WARM_UP = { runs: 5, ms: 2000 };

async function warmUp(contender: ContenderProcess, firstMs: number): Promise<void> {
  for (let run = 1, spent = firstMs; run < WARM_UP.runs && spent < WARM_UP.ms; run++) {
    spent += (await contender.run('time')).ms;
  }
}

/** Warms every contender up, checks that they agree, and then times them in turn, so that noise hits all alike. */
export async function measure(workload: string, full: boolean, chosen: Case, runs?: number): Promise<CaseResult> {
  const input = await chosen.prepare();
  const processes: ContenderProcess[] = [];
  try {
    const times: number[][] = [];
    const repeated: number[] = [];
    let first: Answer;
    for (const [contender, code] of Object.entries({ ...chosen.tsmr, ...chosen.peers })) {
      const started = new ContenderProcess({ workload, full, caseName: chosen.name, contender, input }, code);
      processes.push(started);
      const { ms, answer } = await started.run('answer');
      if (!('once' in code)) {
        await warmUp(started, ms);
        repeated.push(times.length);
      }
      times.push('once' in code ? [ms] : []);
      if (isEmpty(answer)) throw new Error(`${contender} gave an empty answer, which cannot be checked.`);
      first ??= answer;
      const difference = firstDifference(answer, first, chosen.tolerance ?? 1e-9);
      if (difference) throw new Error(`${contender} disagrees with ${processes[0].entry.contender}: ${difference}.`);
    }
    for (let round = 0; round < (runs ?? chosen.runs ?? 5); round++) {
      for (const index of repeated) times[index].push((await processes[index].run('time')).ms);
    }
    const measurements = processes.map((each, index) => ({
      contender: each.entry.contender,
      medianMs: median(times[index]),
      peakBytes: each.peakBytes(),
    }));
    const ours = Object.keys(chosen.tsmr).length;
    return { name: chosen.name, tsmr: measurements.slice(0, ours), peers: measurements.slice(ours) };
  } finally {
    await Promise.all(processes.map((each) => each.close()));
  }
}
