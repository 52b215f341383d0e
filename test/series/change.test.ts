import { csv, explainIncident, Frame, findChanges, generateLogs, rollingCorrelation } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { drift } from '#dist/data-gen/random';
import { originOf } from '#dist/src/signals/evidence';
import { runCommand } from '../support/command';
import { writeFile } from '../support/files';
import { expectClose, samples, scipy, seeded, sinus } from './support';

const significant = (found) => found.filter((row) => row.significant).toObjects();
const time = samples(3000);

describe('rollingCorrelation', () => {
  test('is undefined over a flat window', async () => {
    const rolled = await rollingCorrelation(Frame.from({ x: [1, 2, 4, 3, 5], y: [1, 2, 2, 2, 2] }), { window: 3 });
    // R: cor(c(1, 2, 4), c(1, 2, 2))
    expectClose(rolled.col('r'), [null, null, 0.755928946018455, null, null]);
  });

  test('agrees with pandas over a span of uneven times, and leaves out thin windows', async () => {
    const { seconds, x, y, rollingR } = scipy.uneven;
    const rolled = await rollingCorrelation(Frame.from({ time: seconds, x, y }), { window: '20m' });
    const counts = rolled.col('n').toArray();
    const usual = rolled.col('n').quantile(0.5);
    expectClose(
      rolled.col('r'),
      rollingR.map((r, row) => (counts[row] < usual / 2 ? null : r)),
    );
    expect(rolled.dropNa({ columns: ['r'] }).numRows).toBeGreaterThan(45);
  });

  test('needs a window and two signals', async () => {
    await expect(rollingCorrelation(Frame.from({ x: [1], y: [1] }), {})).rejects.toThrow(/`window` must be/);
    await expect(rollingCorrelation(Frame.from({ x: [1] }), { window: 3 })).rejects.toThrow(/needs two signals/);
  });
});

describe('findChanges', () => {
  const { normal } = seeded(1);
  const [source, other] = [samples(3000, drift(seeded(2), 1)), samples(3000, drift(seeded(3), 1))];
  test.each([
    [
      'a drifting pair that parts, under noise',
      (t) => source[t] + 2 * normal(),
      (t) => (t < 1800 ? source[t] : source[1800] + other[t] - other[1800]) + 2 * normal(),
      60,
    ],
    ['a sensor that sticks', (t) => source[t], (t) => source[Math.min(t, 1800)], 3],
    ['a cycle that turns over', (t) => sinus(t, 20), (t) => (t < 1800 ? 1 : -1) * sinus(t, 20) + normal() / 2, 20],
  ])('finds the moment of %s', async (_, a, b, margin) => {
    const [change, ...rest] = significant(await findChanges(Frame.from({ time, a: time.map(a), b: time.map(b) })));
    expect(Math.abs(change.at - 1800)).toBeLessThanOrEqual(margin);
    expect(change.before).toBeGreaterThan(0.75);
    expect(rest).toEqual([]);
  });
});

test('unrelated and steadily related drifting signals give no change and no cause', async () => {
  const random = seeded(4);
  const walks = Array.from({ length: 12 }, () => samples(3000, drift(random, 1)));
  const signals = walks.map((walk, index) =>
    walk.map((value, t) => value + (index < 4 ? 3 * walks[11][t] : 0) + random.normal()),
  );
  const log = Frame.from({ time, ...Object.fromEntries(signals.map((values, index) => [`s${index}`, values])) });
  expect(significant(await findChanges(log))).toEqual([]);
  const ranked = await explainIncident(log, { incident: [2000, 2600] });
  expect([significant(ranked), ranked.numRows]).toEqual([[], 20]);
  expect(ranked.notes.join()).toMatch(/None of 90 comparisons/);
});

describe('explainIncident', () => {
  const { normal } = seeded(5);
  const during = (t) => t >= 2000 && t < 2300;
  const log = Frame.from({
    time,
    raised: time.map((t) => 10 + normal() + (during(t) ? 2 : 0)),
    shaky: time.map((t) => normal() * (during(t) ? 4 : 1)),
    spiked: time.map((t) => (t === 2100 ? 12 : normal())),
    dead: time.map((t) => (during(t) ? NaN : normal())),
  });

  test.each([[undefined], [[2300, null]]])(
    'tells level from spread, and reports silence, with the baseline %j',
    async (baseline) => {
      const found = await explainIncident(log, { incident: [2000, 2300], baseline });
      expect(
        Object.fromEntries(significant(found).map(({ a, kind, effect }) => [a, [kind, Math.round(effect)]])),
      ).toEqual({
        raised: ['level', 2],
        shaky: ['spread', 2],
      });
      expect(found.notes.join()).toMatch(/no reading at all during the incident from 'dead'/);
    },
  );

  test("reads a window's text in the file's time zone", async () => {
    const rows = Array.from(
      samples(200),
      (t) => `${new Date(60_000 * t + Date.UTC(2024, 0, 1)).toISOString().slice(0, 19)},${t < 120 ? t % 2 : 9}`,
    );
    const inputFormat = csv({ timeZone: 'Asia/Tokyo' });
    const found = await explainIncident(writeFile('log.csv', `time,v\n${rows.join('\n')}`), {
      incident: ['2024-01-01 02:00', null],
      inputFormat,
      sentinels: false,
    });
    expect(found.toObjects().find(({ kind }) => kind === 'level')).toMatchObject({ baseline: 0.5, incident: 9 });
  });

  test.each([
    [{}, /`incident` must be \[from, to\]/],
    [{ incident: [5, 2] }, /starts before it ends/],
    [{ incident: ['2024-01-01', null] }, /timed by numbers/],
    [{ incident: [100, 200], baseline: [0, 150] }, /overlaps/],
    [{ incident: [5000, 6000] }, /run from 0 to 2999/],
  ])('refuses %j', (options, message) => expect(explainIncident(log, options)).rejects.toThrow(message));
});

describe('the failure planted in a fleet', async () => {
  const logs = await generateLogs({ scenario: 'fleet', devices: 6, rows: 2500, seed: 3 });
  const { failure } = logs.truth;

  test('is the one change, found within an hour, and leads back to its readings', async () => {
    const changes = significant(await findChanges(logs.output));
    expect(changes).toMatchObject([{ group: failure.device, a: 'speed', b: 'flow' }]);
    expect(Math.abs(changes[0].at - failure.at)).toBeLessThan(3_600_000);
    const [evidence] = await originOf(await findChanges(logs.output, { devices: [failure.device] })).evidence(changes);
    expect([evidence.time.length, evidence.a.length, evidence.b.length]).toEqual([2500, 2500, 2500]);
  });

  test('is ranked with its symptom, and nothing else', async () => {
    const found = significant(
      await explainIncident(logs.output, { incident: [failure.symptom.at, null], baseline: [null, failure.at] }),
    );
    expect(found.map(({ group, kind, a, b }) => [group, kind, a, b])).toEqual([
      [failure.device, 'relationship', 'speed', 'flow'],
      [failure.device, 'level', 'vibration', null],
    ]);
  });

  test('shows in each command', () => {
    const run = (...args) =>
      JSON.parse(runCommand([...args, logs.output, '--devices', failure.device, '--json']).stdout);
    expect(run('changes')[0]).toMatchObject({ a: 'speed', b: 'flow', significant: true });
    expect(run('incident', '--from', failure.at.toISOString())[0]).toMatchObject({ a: 'speed', b: 'flow' });
    const rolled = run('rolling', '--columns', 'speed,flow', '--every', '1h', '--window', '2d');
    expect([rolled[60].r > 0.9, Math.abs(rolled.at(-1).r) < 0.6]).toEqual([true, true]);
  });
});

test('a device with too many pairs to test is refused', async () => {
  const wide = Frame.from(Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`s${index}`, [1, 2, index]])));
  await expect(findChanges(wide)).rejects.toThrow(/1,001 signals that vary.*most.*1,000/);
});
