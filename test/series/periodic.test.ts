import { readFileSync } from 'node:fs';
import { Frame, findPeriodic, generateLogs } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { drift, wander } from '#dist/data-gen/random';
import { findCycles } from '#dist/src/signals/periodic/cycles';
import { runCommand } from '../support/command';
import { hasSharedData, sharedData, writeFile } from '../support/files';
import { samples, seeded, sinus } from './support';

const START = Date.UTC(2024, 0, 1);
const cyclesIn = async (time, valueAt, options = {}) =>
  (await findPeriodic(Frame.from({ time, v: time.map(valueAt) }), options)).toObjects();
const within = (value, margin) => expect.toSatisfy((actual) => Math.abs(actual - value) <= margin);

test('a clean sinus gives back its period in seconds, its amplitude and its phase', async () => {
  const minutes = [...samples(1000)].reverse();
  const log = Frame.from({
    time: minutes.map((t) => new Date(START + 60_000 * t)),
    v: minutes.map((t) => 50 + 3 * sinus(t, 37.3, 1)),
  });
  expect((await findPeriodic(log)).toObjects()).toMatchObject([
    {
      signal: 'v',
      kind: 'sinus',
      period: within(37.3 * 60, 0.01),
      amplitude: within(3, 1e-4),
      phase: within(1, 1e-3),
      r: within(1, 1e-5),
      start: new Date(START),
      n: 1000,
    },
  ]);
});

describe('a noisy sinus is found, and nothing beside it,', () => {
  const { normal, uniform } = seeded(1);
  const walk = drift(seeded(2), 0.3);
  let clock = 0;
  test.each([
    ['under noise four times its size', samples(4000), 37.3, () => 4 * normal()],
    ['on a random walk and a trend', samples(4000), 50, (t) => walk() + t / 20],
    ['at random times', samples(1500, () => (clock -= Math.log(uniform()))), 17.7, () => normal() / 2],
    ['when the logger is off every night', samples(4000).filter((t) => t % 100 < 40), 17, () => normal() / 2],
    ['with only three cycles', samples(1000), 333, () => normal() / 5],
    ['at two samples a cycle', samples(500), 2, () => normal() / 10],
  ])('%s', async (_, time, period, noise) => {
    expect(await cyclesIn(time, (t) => sinus(t, period, Math.PI / 2) + noise(t))).toMatchObject([
      { period: within(period, period / 100), amplitude: within(1, 0.2) },
    ]);
  });
});

test('several cycles come strongest first, and harmonics name their period', async () => {
  const { normal } = seeded(3);
  expect(
    await cyclesIn(samples(4000), (t) => sinus(t, 23) + 3 * sinus(t, 500) + 2 * sinus(t, 250) + normal() / 10),
  ).toMatchObject([
    { period: within(500, 2), harmonicOf: null },
    { period: within(250, 1), harmonicOf: within(500, 2) },
    { period: within(23, 0.01), harmonicOf: null },
  ]);
});

test.each([
  [20, 130],
  [130, 20],
])('r is the share of the whole signal, with a strong period of %i and a weak one of %i', async (strong, weak) => {
  const { normal } = seeded(7);
  // The variances are 8, 0.5 and 1.
  expect(await cyclesIn(samples(4000), (t) => 4 * sinus(t, strong) + sinus(t, weak) + normal())).toMatchObject([
    { r: within(Math.sqrt(8 / 9.5), 0.02) },
    { r: within(Math.sqrt(0.5 / 9.5), 0.02) },
  ]);
});

test('a recurring pulse gives its own period, not that of a harmonic', async () => {
  const { normal } = seeded(4);
  const [first] = await cyclesIn(samples(4000), (t) => (t % 60 === 0 ? 10 : 0) + 0.3 * normal());
  expect(first.period).toBeCloseTo(60, 1);
});

test('a trend with nightly gaps, a step, a flat signal and a recurring sentinel have no cycle', async () => {
  const { normal } = seeded(5);
  const time = samples(4000);
  const found = await findPeriodic(
    Frame.from({
      time,
      growth: time.map((t) => (t % 100 < 40 ? Math.exp(t / 1000) : NaN)),
      jump: time.map((t) => (t > 1500 ? 5 : 0) + normal()),
      flat: time.map(() => 0.3),
      dropouts: time.map((t) => (t % 50 < 10 ? -9999 : 20 + normal())),
    }),
  );
  expect(found.numRows).toBe(0);
  expect(found.columns.slice(0, 4)).toEqual(['group', 'signal', 'period', 'r']);
  expect(found.notes.join('\n')).toMatch(/No cycle stands out[\s\S]*were not searched: 1[\s\S]*-9999/);
});

test('the false-alarm probability holds on noise and on drift', () => {
  const random = seeded(6);
  const time = samples(1000);
  for (const source of [() => random.normal, () => wander(random, 0.95), () => drift(random, 1)]) {
    const alarms = samples(200, () => findCycles(time, samples(1000, source()), { clock: false }, 0.05).length);
    // 10 are allowed for; 20 lies three standard deviations above.
    expect(alarms.filter((count) => count > 0).length).toBeLessThan(20);
  }
});

test('the cycles planted in a fleet are found, whatever the plan', async () => {
  const { output, truth } = await generateLogs({ scenario: 'fleet', devices: 8, rows: 2000, seed: 2 });
  const found = await findPeriodic(output);
  for (const { device, signal, period } of truth.periods) {
    expect(found.toObjects()).toContainEqual(
      expect.objectContaining({ group: device, signal, period: within(period, period / 100) }),
    );
  }
  expect(found.numRows).toBe(truth.periods.length);
  expect((await findPeriodic(output, { splitSize: 50_000, reducers: 3 })).toObjects()).toEqual(found.toObjects());
});

test('bad options are named', async () => {
  const log = Frame.from({ id: ['a', 'a'], v: [1, 2] });
  await expect(findPeriodic(log, { evry: '1h' })).rejects.toThrow(/Did you mean 'every'/);
  await expect(findPeriodic(log, { falseAlarm: 5 })).rejects.toThrow(/`falseAlarm` must be/);
  await expect(findPeriodic(log, { devices: ['b'] })).rejects.toThrow(/No row is from the device 'b'/);
  await expect(findPeriodic(log.select('id'))).rejects.toThrow(/needs a signal/);
});

test('tsmr periodic prints the cycles, and its notes apart', () => {
  const rows = Array.from(samples(200), (t) => `${t / 2},${sinus(t, 20).toFixed(3)}`);
  const { status, stdout } = runCommand(['periodic', writeFile('log.csv', `time,v\n${rows.join('\n')}\n`), '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, [{ signal: 'v', period: within(10, 0.001) }]]);
});

describe.skipIf(!hasSharedData)('the strongest period of real logs is within a step of the one pandas found', () => {
  test.each([
    ['AirQualityUCI.csv', 'periodic', 3600, {}],
    ['hobo-little-drisko.csv', 'periodic', 900, {}],
    ['nab-occupancy-6005.csv', 'periodicOnHourlyMeans', 3600, { every: '1h' }],
    ['nab-occupancy-6005.csv', 'periodicOnHourlyMeans', 3600, {}],
  ])('%s', async (file, field, step, options) => {
    const expected = JSON.parse(readFileSync(sharedData('real', 'expected.json'), 'utf8')).files[file][field];
    const found = (await findPeriodic(sharedData('real', file), options)).toObjects();
    for (const { signal, period } of expected) {
      const first = found.find((row) => row.signal === signal || row.signal === 'value');
      expect(first?.period, signal).toEqual(within(period * step, step));
    }
  });
});

test.skipIf(!hasSharedData)('the daily cycle of an air temperature is strong, but not the whole of it', async () => {
  const [day] = (await findPeriodic(sharedData('real', 'AirQualityUCI.csv'), { columns: ['T'] })).toObjects();
  // NumPy's fit of a 24-hour sinus, after a moving mean of 7 days or 1 day is taken off, has r 0.754 or 0.822.
  expect(day.r).toBeGreaterThan(0.754);
  expect(day.r).toBeLessThan(0.822);
  expect(day.amplitude).toBeCloseTo(4.5, 1);
});
