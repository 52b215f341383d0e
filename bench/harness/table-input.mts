import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { LineWriter } from '#dist/data-gen/line-writer';
import { randomStream } from '#dist/data-gen/random';
import { numberedNames } from '#dist/data-gen/scenario';
import { cachedInput } from './inputs.mts';

/** Logs with the columns `time, device, s1, s2...`. Each file holds an equal share of the devices, interleaved. */
export interface TableShape {
  readonly files: number;
  readonly devices: number;
  /** In all. */
  readonly rows: number;
  readonly signals: number;
  readonly decimals: number;
  /** The share of values that are left empty. */
  readonly missing: number;
  /** In one device out of so many, `s2` follows `s1`. All else is independent noise. */
  readonly plantedIn: number;
}

function writeTable(folder: string, shape: TableShape): void {
  const { files, devices, rows, signals, decimals, missing, plantedIn } = shape;
  const names = numberedNames('dev-', devices);
  const header = ['time', 'device', ...Array.from({ length: signals }, (_, index) => `s${index + 1}`)];
  numberedNames('log', files).forEach((name, file) => {
    const path = join(folder, `${name}.csv`);
    const random = randomStream(1, name);
    const lines = new LineWriter(',', header);
    for (let step = 0; step < rows / devices; step++) {
      for (let device = file; device < devices; device += files) {
        lines.time(Date.UTC(2024, 0, 1) + 60_000 * step);
        lines.text(names[device]);
        for (let signal = 0, value = 0; signal < signals; signal++) {
          value = signal === 1 && device % plantedIn === 0 ? 0.9 * value + 0.44 * random.normal() : random.normal();
          lines.fixed(random.uniform() < missing ? NaN : 10 + 12 * (signal % 11) + 8 * value, decimals);
        }
        if (lines.endLine()) appendFileSync(path, lines.take());
      }
    }
    appendFileSync(path, lines.take());
  });
}

/** The folder of CSV files of that shape. */
export function tableInput(shape: TableShape): Promise<string> {
  const name = Object.entries(shape).map(([key, value]) => `${key}${value}`);
  return cachedInput(name.sort().join('-'), (folder) => writeTable(folder, shape));
}
