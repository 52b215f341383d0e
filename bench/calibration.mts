// How often findings are chance, and how much of what was planted is found. Prints Markdown tables.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { type FleetTruth, Frame, findCorrelations, findPeriodic, generateLogs } from 'tsmr';
import { randomStream } from '#dist/data-gen/random';
import { parseNumber } from '#dist/src/cli/flag-values';
import { printHeading, printRow, significantRows, UNRELATED } from './harness/calibration.mts';

const SIGNALS = 100;
const SAMPLES = 4000;
const MAX_LAG = 24;
const MOST_FALSE_ALARMS = 0.05;
const LEAST_FOUND = 0.95;

async function falseAlarms(seeds: number): Promise<void> {
  printHeading(
    'Unrelated signals',
    '`maxLag`',
    'Pairs above 0.75, a run',
    'Runs with such a pair',
    'Runs with a significant one',
  );
  for (const [name, make] of Object.entries(UNRELATED)) {
    const tallies = [0, MAX_LAG].map((maxLag) => ({ maxLag, pairs: 0, above: 0, alarms: 0 }));
    for (let seed = 1; seed <= seeds; seed++) {
      const random = randomStream(seed, name);
      const signals = Array.from({ length: SIGNALS }, (_, index) => [
        `s${index}`,
        Float64Array.from({ length: SAMPLES }, make(random)),
      ]);
      const frame = Frame.from(Object.fromEntries(signals));
      for (const tally of tallies) {
        const found = await findCorrelations(frame, { maxLag: tally.maxLag });
        tally.pairs += found.numRows;
        tally.above += Number(found.numRows > 0);
        tally.alarms += Number(significantRows(found).length > 0);
      }
    }
    for (const { maxLag, pairs, above, alarms } of tallies) {
      printRow(name, maxLag, (pairs / seeds).toFixed(1), `${above} of ${seeds}`, `${alarms} of ${seeds}`);
      if (alarms > MOST_FALSE_ALARMS * seeds) process.exitCode = 1;
    }
  }
}

/** For each kind of planted fact, whether each was found. */
async function foundInFleet(output: string, truth: FleetTruth): Promise<Record<string, boolean[]>> {
  const pairs = significantRows(await findCorrelations(output, { maxLag: MAX_LAG }));
  const periods = (await findPeriodic(output)).toObjects();
  const devices = significantRows(await findCorrelations(output, { across: truth.groups[0].signal }));
  const groupOf = new Map(devices.flatMap(({ group, a, b }) => [a, b].map((device) => [device, group])));
  const members = (group: number): string =>
    [...groupOf.keys()]
      .filter((device) => groupOf.get(device) === group)
      .sort()
      .join();
  return {
    '`fleet`: pairs, at the right lag': truth.pairs.map(({ device, a, b, lag }) =>
      pairs.some(
        (row) =>
          row.group === device &&
          (row.a === a ? row.b === b && row.lag === lag : row.a === b && row.b === a && row.lag === -lag),
      ),
    ),
    '`fleet`: groups, with exactly their devices': truth.groups.map(
      (group) => members(groupOf.get(group.devices[0])) === group.devices.join(),
    ),
    '`fleet`: periods, to within a step': truth.periods.map(({ device, signal, period }) =>
      periods.some(
        (row) => row.group === device && row.signal === signal && Math.abs(row.period - period) <= truth.step,
      ),
    ),
  };
}

async function planted(seeds: number, output: string): Promise<void> {
  const sinus: boolean[] = [];
  const found: Record<string, boolean[]> = { '`hidden-sinus`: the sinus, significant': sinus };
  for (let seed = 1; seed <= seeds; seed++) {
    const { truth } = await generateLogs({ output, overwrite: true, seed, scenario: 'hidden-sinus' });
    const rows = significantRows(await findCorrelations(output));
    sinus.push(rows.some(({ group, a, b }) => group === truth.device && a === truth.reference && b === truth.signal));
  }
  for (let seed = 1; seed <= Math.ceil(seeds / 10); seed++) {
    const { truth } = await generateLogs({ output, overwrite: true, seed, scenario: 'fleet' });
    for (const [kind, results] of Object.entries(await foundInFleet(output, truth)))
      found[kind] = [...(found[kind] ?? []), ...results];
  }
  printHeading('Planted', 'Found');
  for (const [kind, results] of Object.entries(found)) {
    const count = results.filter(Boolean).length;
    printRow(kind, `${count} of ${results.length}`);
    if (count < (results === sinus ? 1 : LEAST_FOUND) * results.length) process.exitCode = 1;
  }
}

await program
  .name('npm run calibrate --')
  .description('Counts false alarms and misses, and fails if there are too many.')
  .option('--seeds <count>', 'runs of each kind; `fleet` gets a tenth', parseNumber, 100)
  .action(async ({ seeds }: { seeds: number }) => {
    console.log(`Each run has ${SIGNALS} signals of ${SAMPLES} samples, with seeds from 1 to ${seeds}.`);
    await falseAlarms(seeds);
    const folder = mkdtempSync(join(tmpdir(), 'tsmr-calibration-'));
    await planted(seeds, join(folder, 'logs')).finally(() => rmSync(folder, { recursive: true }));
  })
  .parseAsync();
