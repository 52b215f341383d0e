import { SECOND_MS } from '../../src/common/units';
import { LineWriter } from '../line-writer';
import { randomStream } from '../random';
import { numberedNames, type Scenario, type Settings } from '../scenario';
import type { EedigiTruth } from '../truth';

const START = Date.UTC(2000, 0, 1);
const STEP_SECONDS = 3600;
const HEADER = ['date', 'id', 'x', 'y', 'z', 'v', 'x.1', 'y.1', 'z.1'].map((name) => `"${name}"`);

interface Device {
  readonly id: string;
  /** How much of the sinus goes into `v`. */
  readonly gain: number;
}

/** For v = r (1 + gain y), with r uniform from 0 and y a sinus over whole periods. */
const expectedCorrelation = (gain: number): number => gain * Math.sqrt(1.5 / (1 + 2 * gain * gain));

function* write({ id, gain }: Device, { seed, rows }: Settings): Iterable<Uint8Array> {
  // Every device gets the same noise, as in the published demonstrator.
  const random = randomStream(seed, 'noise');
  const lines = new LineWriter(';', HEADER);
  const quotedId = `"${id}"`;
  for (let row = 0; row < rows; row++) {
    const x = row * (Math.PI / 10);
    const y = Math.sin(x);
    const z = 0.0001 * x * y;
    const r = 10 * random.uniform();
    lines.time(START + SECOND_MS * STEP_SECONDS * row, false);
    lines.text(quotedId);
    for (const value of [x, y, z, r + r * y * gain, x, y, z]) lines.significant(value);
    if (lines.endLine()) yield lines.take();
  }
  yield lines.take();
}

/** The files of the published demonstrator, laid out as R wrote them. */
export const eedigi: Scenario<EedigiTruth, Device> = {
  defaults: { devices: 10, rows: 4000, signals: 7 },
  fewestSignals: null,
  write,
  plan(settings) {
    const devices = numberedNames('id', settings.devices).map((id, index) => ({ id, gain: 1.25 / (index + 1) }));
    const correlations = devices.map(({ id, gain }) => ({ device: id, r: expectedCorrelation(gain) }));
    const period = 20 * STEP_SECONDS;
    return {
      truth: { scenario: 'eedigi', device: devices[0].id, signal: 'v', reference: 'y', period, correlations },
      files: devices.map((detail) => ({ name: `TESTdata${detail.id}.csv`, detail })),
    };
  },
};
