import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { basename, join } from 'node:path';
import { program } from 'commander';
import { parseNumber } from '#dist/src/cli/flag-values';
import { suggest } from '#dist/src/common/suggest';
import { formatBytes } from '#dist/src/common/units';
import { resultTable } from './harness/markdown.mts';
import { type CaseResult, measure } from './harness/measure.mts';
import { peerVersions } from './harness/peer-python.mts';
import type { Workload } from './harness/workload.mts';

interface Flags {
  readonly full?: boolean;
  readonly case?: string;
  readonly runs?: number;
}

const WORKLOADS = readdirSync(join(import.meta.dirname, 'workloads'))
  .filter((file) => file.endsWith('.mts'))
  .map((file) => basename(file, '.mts'));

async function runWorkload(name: string, { full = false, case: wanted = '', runs }: Flags): Promise<void> {
  const { workload }: { workload: Workload } = await import(`./workloads/${name}.mts`);
  const results: CaseResult[] = [];
  const failures: string[] = [];
  for (const chosen of workload.cases(full).filter((each) => each.name.includes(wanted))) {
    console.error(`${name}: ${chosen.name}`);
    try {
      results.push(await measure(name, full, chosen, runs));
    } catch (error) {
      failures.push(`**Failed: ${chosen.name}.** ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  if (results.length + failures.length === 0) return;
  console.log(['', `## ${name}`, workload.about, resultTable(results), ...failures].join('\n\n').slice(1));
}

async function runAll(names: string[], flags: Flags): Promise<void> {
  const unknown = names.find((name) => !WORKLOADS.includes(name));
  if (unknown) program.error(`There is no workload '${unknown}'. ${suggest(unknown, WORKLOADS)}`);
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, ${formatBytes(totalmem())}, ${type()}`;
  console.log(`${machine}. Node ${process.versions.node}, ${peerVersions()}.`);
  console.log(
    'Each cell is the median time of a warm process, with its peak resident memory. Peers gave the same answers.',
  );
  for (const name of names.length > 0 ? names : WORKLOADS) await runWorkload(name, flags);
}

await program
  .name('npm run bench --')
  .description('Times tsmr beside its peers, and prints Markdown tables.')
  .argument('[workloads...]', `any of ${WORKLOADS.join(', ')} (default: all)`)
  .option('--full', 'add the cases that take minutes or gigabytes')
  .option('--case <text>', 'only the cases whose name contains this')
  .option('--runs <count>', 'timed runs of each contender', parseNumber)
  .action(runAll)
  .parseAsync();
