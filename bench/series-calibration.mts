// How often the analyses over time report what is not there, and whether they find a fleet's failure. Prints Markdown.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { explainIncident, Frame, findChanges, findPeriodic, generateLogs, type Row } from 'tsmr';
import { drift, type Random, randomStream, wander } from '#dist/data-gen/random';
import { parseNumber } from '#dist/src/cli/flag-values';
import { printHeading, printRow, significantRows, UNRELATED } from './harness/calibration.mts';

const SIGNALS = 12;
const SAMPLES = 2000;
const INCIDENT = [1500, 1800];
const HOUR_MS = 3_600_000;

const SOURCES: Record<string, (random: Random) => () => number> = {
  ...UNRELATED,
  'Noise with outliers': (random) => () => random.normal() * (random.uniform() < 0.01 ? 20 : 1),
  'Noise on a faint walk': (random) => {
    const walk = drift(random, 0.01);
    return () => walk() + random.normal();
  },
  'Smooth wandering': (random) => {
    const speed = wander(random, 0.99);
    let position = 0;
    return () => (position += speed());
  },
};

/** Half of the signals also share one driver from first to last, so there are relationships but no change. */
function steadySignals(source: () => () => number): Frame {
  const series = (): Float64Array => Float64Array.from({ length: SAMPLES }, source());
  const driver = series();
  const signals = Array.from({ length: SIGNALS }, (_, index) => [
    `s${index}`,
    series().map((value, row) => value + (index % 2) * 2 * driver[row]),
  ]);
  return Frame.from(Object.fromEntries(signals));
}

async function falseAlarms(seeds: number): Promise<void> {
  printHeading('Runs with a false finding', '`findPeriodic`', '`findChanges`', '`explainIncident`');
  for (const [name, source] of Object.entries(SOURCES)) {
    const alarms = [0, 0, 0];
    for (let seed = 1; seed <= seeds; seed++) {
      const random = randomStream(seed, name);
      const log = steadySignals(() => source(random));
      alarms[0] += Number((await findPeriodic(log)).numRows > 0);
      alarms[1] += Number(significantRows(await findChanges(log)).length > 0);
      alarms[2] += Number(significantRows(await explainIncident(log, { incident: INCIDENT })).length > 0);
    }
    printRow(name, ...alarms.map((count) => `${count} of ${seeds}`));
  }
}

async function failures(seeds: number, output: string): Promise<void> {
  const counts = [0, 0, 0];
  for (let seed = 1; seed <= seeds; seed++) {
    const { failure } = (await generateLogs({ output, overwrite: true, scenario: 'fleet', seed })).truth;
    const isFailure = (row?: Row): boolean =>
      row?.group === failure.device && row.a === failure.a && row.b === failure.b;
    const changes = significantRows(await findChanges(output));
    const ranked = significantRows(await explainIncident(output, { incident: [failure.at, null] }));
    counts[0] += Number(isFailure(changes[0]) && Math.abs(changes[0].at - Number(failure.at)) <= HOUR_MS);
    counts[1] += Number(changes.length === 1);
    counts[2] += Number(isFailure(ranked[0]));
  }
  printHeading("`fleet`'s failure", 'Runs');
  const facts = ['The first change, within an hour', 'The only change', 'First in `explainIncident`'];
  for (const [index, fact] of facts.entries()) printRow(fact, `${counts[index]} of ${seeds}`);
}

const { seeds, fleets } = program
  .option('--seeds <count>', 'runs for each kind of signal', parseNumber, 100)
  .option('--fleets <count>', 'fleets to generate', parseNumber, 20)
  .parse()
  .opts();
const folder = mkdtempSync(join(tmpdir(), 'tsmr-calibration-'));
try {
  await falseAlarms(seeds);
  await failures(fleets, join(folder, 'fleet'));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
