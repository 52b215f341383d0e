import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { mean, sampleCorrelation, standardDeviation } from 'simple-statistics';
import { generateLogs } from 'tsmr';
import { beforeAll, describe, expect, test } from 'vitest';
import { hasSharedData, sharedData } from '../support/files';

// The files are read with plain splits and measured with simple-statistics, so that nothing of ours vouches for them.
function rowsOf(text, separator = ',') {
  const [header, ...lines] = text
    .trimEnd()
    .split('\n')
    .map((line) => line.replaceAll('"', '').split(separator));
  return lines.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

const readRows = (path, separator?) => rowsOf(readFileSync(path, 'utf8'), separator);
const numbers = (rows, name) => Array.from(rows, (row) => (row?.[name] ? Number(row[name]) : NaN));

function r(x, y) {
  const complete = x.map((value, index) => [value, y[index]]).filter((pair) => pair.every(Number.isFinite));
  return sampleCorrelation(
    complete.map(([first]) => first),
    complete.map(([, second]) => second),
  );
}

describe('hidden-sinus', () => {
  test('has the sinus in the one signal that the truth names, on every seed', async () => {
    const places = new Set();
    for (let seed = 1; seed <= 25; seed++) {
      const { files, truth } = await generateLogs({ seed, devices: 3, signals: 3, rows: 300 });
      const strong = files
        .map((path) => readRows(path))
        .flatMap((rows) =>
          ['var1', 'var2', 'var3']
            .map((signal) => ({
              device: rows[0].device,
              signal,
              r: r(numbers(rows, 'reference'), numbers(rows, signal)),
            }))
            .filter((pair) => Math.abs(pair.r) > 0.25),
        );
      expect(strong).toEqual([{ device: truth.device, signal: truth.signal, r: expect.closeTo(truth.r, 1.5) }]);
      places.add(truth.device + truth.signal);
    }
    expect(places.size).toBeGreaterThan(5);
  });

  test('has a reference of the stated period', async () => {
    const { files, truth } = await generateLogs({ devices: 1, signals: 2 });
    const rows = readRows(files[0]);
    expect([Object.keys(rows[0]), rows.length]).toEqual([['time', 'device', 'reference', 'var1', 'var2'], 4000]);
    const seconds = rows.map(({ time }) => (Date.parse(time) - Date.parse(rows[0].time)) / 1000);
    const sinus = seconds.map((at) => Math.sin((2 * Math.PI * at) / truth.period));
    expect(r(sinus, numbers(rows, 'reference'))).toBeCloseTo(1, 9);
  });
});

describe('eedigi', () => {
  test('has the correlations that the demonstrator is known for, from noise that all devices share', async () => {
    const { files, truth } = await generateLogs({ scenario: 'eedigi', devices: 2, rows: 20_000 });
    const logs = files.map((path) => readRows(path, ';'));
    expect(truth.correlations.map((device) => device.r.toFixed(3))).toEqual(['0.754', '0.574']);
    for (const [index, rows] of logs.entries()) {
      expect(Math.abs(r(numbers(rows, 'y'), numbers(rows, 'v')) - truth.correlations[index].r)).toBeLessThan(0.012);
    }
    const [first, second] = logs.map((rows, index) => rows[7].v / (1 + (rows[7].y * 1.25) / (index + 1)));
    expect(first).toBeCloseTo(second, 10);
  });

  test.skipIf(!hasSharedData)("matches R's files in all but the random column", async () => {
    const { files } = await generateLogs({ scenario: 'eedigi' });
    const ours = readFileSync(files[1], 'utf8').split('\n');
    const theirs = String(gunzipSync(readFileSync(sharedData('eedigi', `${basename(files[1])}.gz`)))).split('\n');
    const withoutV = (line) => line.split(';').toSpliced(5, 1).join(';');
    expect([files.length, ours.length, ours[0]]).toEqual([10, theirs.length, theirs[0]]);
    // Two maths libraries may round a sine apart, which shows in the 15th digit.
    expect(ours.filter((line, index) => withoutV(line) !== withoutV(theirs[index])).length).toBeLessThan(40);
    const [ourY, theirY] = [ours, theirs].map((lines) => numbers(rowsOf(lines.join('\n'), ';'), 'y'));
    expect(Math.max(...ourY.map((y, index) => Math.abs(y - theirY[index])))).toBeLessThan(2e-15);
  });
});

describe('fleet', () => {
  const START = Date.UTC(2024, 2, 1);
  let truth = null;
  let rows = [];
  const byStep = {};
  const signal = (device, name) => numbers(byStep[device], name);
  const stepOf = (time) => Math.floor((new Date(time).getTime() - START) / (1000 * truth.step));

  beforeAll(async () => {
    const logs = await generateLogs({ scenario: 'fleet', devices: 14, rows: 2000, seed: 3 });
    truth = logs.truth;
    rows = logs.files.flatMap((path) => readRows(path));
    for (const row of rows) {
      byStep[row.device] ??= [];
      byStep[row.device][stepOf(row.time)] = row;
    }
  });

  test('has interleaved devices, jitter, outages, lost readings and outliers', () => {
    expect(rows.slice(0, 2).map(({ device }) => device)).toEqual(['pump001', 'pump002']);
    expect(new Set(rows.map(({ time }) => time.slice(-3))).size).toBeGreaterThan(10);
    expect(rows.length / (14 * 2000)).toSatisfy((share) => share > 0.95 && share < 0.995);
    expect(rows.some(({ load }) => load === '')).toBe(true);
    const loads = numbers(rows, 'load').filter(Number.isFinite);
    expect(Math.max(...loads.map((load) => Math.abs(load - 60)))).toBeGreaterThan(5 * standardDeviation(loads));
  });

  test('has each pair at its lag', () => {
    expect(truth.pairs).toHaveLength(2 * 14 - 1);
    for (const { device, a, b, lag } of truth.pairs) {
      const byLag = Array.from({ length: 15 }, (_, shift) => r(signal(device, a), signal(device, b).slice(shift)));
      expect([byLag.indexOf(Math.max(...byLag)), byLag[lag] > 0.9]).toEqual([lag, true]);
    }
  });

  test('has devices that move together in their groups, and only there', () => {
    const devices = Object.keys(byStep);
    const pairs = devices.flatMap((a) => devices.filter((b) => a < b).map((b) => [a, b]));
    const together = pairs.filter(([a, b]) => r(signal(a, 'voltage'), signal(b, 'voltage')) > 0.5);
    const planted = pairs.filter((pair) =>
      truth.groups.some((group) => pair.every((one) => group.devices.includes(one))),
    );
    expect(together).toEqual(planted);
    expect(truth.groups.length).toBeGreaterThan(1);
  });

  test('has each period', () => {
    expect(new Set(truth.periods.map((planted) => planted.signal))).toEqual(new Set(['ambient', 'vibration']));
    for (const { device, signal: name, period } of truth.periods) {
      const values = signal(device, name);
      const fits = [Math.sin, Math.cos].map((wave) =>
        r(
          values,
          values.map((_, step) => wave((2 * Math.PI * step * truth.step) / period)),
        ),
      );
      expect(Math.hypot(...fits)).toBeGreaterThan(0.85);
    }
  });

  test('has a failure that breaks a pair, and a symptom after it', () => {
    const { device, a, b, at, symptom } = truth.failure;
    const [x, y, step] = [signal(device, a), signal(device, b), stepOf(at)];
    expect(r(x.slice(0, step), y)).toBeGreaterThan(0.9);
    expect(Math.abs(r(x.slice(step), y.slice(step)))).toBeLessThan(0.35);
    const level = (from, to?) => mean(signal(device, symptom.signal).slice(from, to).filter(Number.isFinite));
    expect(level(step, stepOf(symptom.at))).toBeCloseTo(level(0, step), 1);
    expect(level(-100)).toBeGreaterThan(level(0, step) + 1);
  });

  test('lists nothing for signals that it does not write', async () => {
    const logs = await generateLogs({ scenario: 'fleet', devices: 6, rows: 10, signals: 4 });
    expect(logs.truth).toMatchObject({ groups: [], periods: [], failure: { symptom: null } });
  });
});
