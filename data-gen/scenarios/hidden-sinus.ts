import { SECOND_MS } from '../../src/common/units';
import { LineWriter } from '../line-writer';
import { randomStream } from '../random';
import { numberedNames, type Scenario, type Settings } from '../scenario';
import type { HiddenSinusTruth } from '../truth';

const START = Date.UTC(2024, 0, 1);
const STEP_SECONDS = 60;
// By Kantorovich's inequality, a sinus times any numbers in this range keeps a correlation of 0.87 with the sinus.
const NOISE = { least: 5, most: 15 };

interface Device {
  readonly name: string;
  /** In rows. */
  readonly period: number;
  /** The index of the signal that carries the sinus, or -1. */
  readonly carrier: number;
}

const signalNames = (count: number): string[] => Array.from({ length: count }, (_, index) => `var${index + 1}`);

function* write({ name, period, carrier }: Device, { seed, rows, signals }: Settings): Iterable<Uint8Array> {
  const random = randomStream(seed, name);
  const lines = new LineWriter(',', ['time', 'device', 'reference', ...signalNames(signals)]);
  for (let row = 0; row < rows; row++) {
    const reference = Math.sin((2 * Math.PI * (row % period)) / period);
    lines.time(START + SECOND_MS * STEP_SECONDS * row);
    lines.text(name);
    lines.fixed(reference, 6);
    for (let signal = 0; signal < signals; signal++) {
      const noise = NOISE.least + (NOISE.most - NOISE.least) * random.uniform();
      lines.fixed(signal === carrier ? noise * reference : noise, 4);
    }
    if (lines.endLine()) yield lines.take();
  }
  yield lines.take();
}

/** Independent noise everywhere, and one signal of one device multiplied with the reference sinus. */
export const hiddenSinus: Scenario<HiddenSinusTruth, Device> = {
  defaults: { devices: 10, rows: 4000, signals: 10 },
  fewestSignals: 1,
  write,
  plan({ seed, devices, rows, signals }) {
    const random = randomStream(seed, 'plan');
    const names = numberedNames('dev', devices);
    const device = names[random.integer(0, devices - 1)];
    const carrier = random.integer(0, signals - 1);
    // A short log gets a short period, since a few slow waves cannot be told from drift.
    const period = Math.min(random.integer(20, 100), Math.max(5, Math.floor(rows / 20)));
    const r = (NOISE.least + NOISE.most) / Math.hypot(NOISE.least + NOISE.most, (NOISE.most - NOISE.least) / 3 ** 0.5);
    const signal = signalNames(signals)[carrier];
    return {
      truth: { scenario: 'hidden-sinus', device, signal, reference: 'reference', period: period * STEP_SECONDS, r },
      files: names.map((name) => ({
        name: `${name}.csv`,
        detail: { name, period, carrier: name === device ? carrier : -1 },
      })),
    };
  },
};
