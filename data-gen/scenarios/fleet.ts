import { shuffler } from 'd3-array';
import { SECOND_MS } from '../../src/common/units';
import { LineWriter } from '../line-writer';
import { type Random, randomStream } from '../random';
import { numberedNames, type Scenario, type Settings } from '../scenario';
import type { FleetTruth, PlantedPair, PlantedPeriod } from '../truth';
import { type Pump, STEP_SECONDS, STEPS_A_DAY, sensorsOf, signalNames } from './pump';

const START = Date.UTC(2024, 2, 1);
const PUMPS_A_SITE = 12;
const JITTER_SECONDS = 20;
/** The chance that an outage begins at a step, and that a single reading is lost or is an outlier. */
const CHANCE = { outage: 0.001, lost: 0.002, outlier: 0.001 };
const FEWEST_CYCLES = 4;

const timeOf = (step: number): number => START + SECOND_MS * STEP_SECONDS * step;

/** Two thirds of the pumps, in groups of three to five. A fleet of two shares its one supply. */
function groupPumps(names: readonly string[], random: Random): string[][] {
  const shuffled = shuffler(random.uniform)([...names]).slice(0, Math.ceil((2 * names.length) / 3));
  const groups: string[][] = [];
  while (shuffled.length >= 2) groups.push(shuffled.splice(-random.integer(3, 5)).sort());
  return groups.sort((left, right) => (left[0] < right[0] ? -1 : 1));
}

function describe(pumps: readonly Pump[], groups: string[][], { rows, signals }: Settings): FleetTruth {
  const has = (signal: string): boolean => signalNames(Math.min(signals, 10)).includes(signal);
  const pairs: PlantedPair[] = [];
  const periods: PlantedPeriod[] = [];
  for (const { name: device, lag, hum, failure } of pumps) {
    pairs.push({ device, a: 'load', b: 'temperature', lag });
    if (!failure) pairs.push({ device, a: 'speed', b: 'flow', lag: 0 });
    for (const [signal, steps] of [['ambient', STEPS_A_DAY] as const, ['vibration', hum] as const]) {
      if (steps === null || !has(signal) || rows < FEWEST_CYCLES * steps) continue;
      periods.push({ device, signal, period: steps * STEP_SECONDS });
    }
  }
  const [failure] = pumps.flatMap(({ name: device, failure }) => {
    if (!failure) return [];
    const symptom = has('vibration') ? { signal: 'vibration', at: new Date(timeOf(failure.symptomAt)) } : null;
    return { device, a: 'speed', b: 'flow', at: new Date(timeOf(failure.at)), symptom };
  });
  const supplies = has('voltage') ? groups.map((devices) => ({ signal: 'voltage', devices })) : [];
  return { scenario: 'fleet', step: STEP_SECONDS, pairs, groups: supplies, periods, failure };
}

function* write(pumps: readonly Pump[], settings: Settings): Iterable<Uint8Array> {
  const lines = new LineWriter(',', ['time', 'device', ...signalNames(settings.signals)]);
  const loggers = pumps.map((pump) => ({
    name: pump.name,
    sensors: sensorsOf(pump, settings),
    random: randomStream(settings.seed, `logger/${pump.name}`),
    silentUntil: 0,
  }));
  for (let step = 0; step < settings.rows; step++) {
    for (const logger of loggers) {
      const { name, sensors, random } = logger;
      if (step > 0 && random.uniform() < CHANCE.outage) logger.silentUntil = step + random.integer(6, 36);
      if (step < logger.silentUntil) {
        // The pump runs on while its logger is silent.
        for (const sensor of sensors) sensor.read(step);
        continue;
      }
      lines.time(timeOf(step) + SECOND_MS * random.integer(0, JITTER_SECONDS));
      lines.text(name);
      for (const { read, level, spread, decimals } of sensors) {
        let deviation = read(step);
        const luck = random.uniform();
        if (luck < CHANCE.lost) deviation = NaN;
        else if (luck < CHANCE.lost + CHANCE.outlier) deviation += 3 * random.normal();
        lines.fixed(level + spread * deviation, decimals);
      }
      if (lines.endLine()) yield lines.take();
    }
  }
  yield lines.take();
}

/** Pumps that log into one file a site, with the flaws of real logs, planted relationships and one failure. */
export const fleet: Scenario<FleetTruth, readonly Pump[]> = {
  defaults: { devices: 24, rows: 14 * STEPS_A_DAY, signals: 10 },
  fewestSignals: 4,
  write,
  plan(settings) {
    const { seed, devices, rows } = settings;
    const random = randomStream(seed, 'plan');
    const names = numberedNames('pump', devices);
    const groups = groupPumps(names, random);
    const supplies = new Map(groups.flatMap((group) => group.map((name) => [name, group[0]])));
    const failing = random.integer(0, devices - 1);
    const at = Math.floor(rows * (0.55 + 0.15 * random.uniform()));
    const pumps = names.map((name, index) => ({
      name,
      lag: random.integer(2, 12),
      supply: `supply/${supplies.get(name) ?? name}`,
      hum: index !== failing && random.uniform() < 0.2 ? random.integer(12, 60) : null,
      failure: index === failing ? { at, symptomAt: at + Math.floor(rows / 10) } : null,
    }));
    const files = numberedNames('site', Math.ceil(devices / PUMPS_A_SITE)).map((site, index) => ({
      name: `${site}.csv`,
      detail: pumps.slice(index * PUMPS_A_SITE, (index + 1) * PUMPS_A_SITE),
    }));
    return { truth: describe(pumps, groups, settings), files };
  },
};
