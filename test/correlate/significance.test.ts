import { Frame, findCorrelations, generateLogs } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { wander } from '#dist/data-gen/random';
import { randomOf, series, walk } from './support';

const signalsOf = (count, make) => Object.fromEntries(series(count, (index) => [`s${index}`, make()]));
const significant = (found) => found.col('significant').toArray().filter(Boolean).length;

describe('significance', () => {
  it('agrees with NumPy and SciPy on a series that is short enough to be seen whole', async () => {
    const noise = (factor) => series(128, (row) => (((row + 1) ** 2 * factor) % 1009) / 1009 - 0.5);
    const summed = (x) => x.map((_, row) => x.slice(0, row + 1).reduce((sum, value) => sum + value));
    const wave = (phase, x) => x.map((value, row) => Math.sin((2 * Math.PI * row) / 8 + phase) + value);
    const columns = {
      walkA: summed(noise(37)),
      walkB: summed(noise(91)),
      waveA: wave(0, noise(53)),
      waveB: wave(0.2, noise(211)),
    };
    // The formula of docs/correlations.md on numpy.fft.rfft, then scipy.stats.t.sf and false_discovery_control.
    const expected = [
      ['waveA', 'waveB', 0.8470915804922053, 108.1148433979893, 6.695037089641958e-31, 4.0170222537851744e-30],
      ['walkA', 'walkB', 0.8104289073536454, 4.517584001983783, 0.13273022373233404, 0.39819067119700213],
    ];
    const found = (await findCorrelations(Frame.from(columns))).toObjects();
    expect(found.map(({ a, b, significant }) => [a, b, significant])).toEqual([
      ['waveA', 'waveB', true],
      ['walkA', 'walkB', false],
    ]);
    for (const [index, { r, nEff, p, q }] of found.entries()) {
      for (const [field, value] of [r, nEff, p, q].entries())
        expect(value / expected[index][2 + field]).toBeCloseTo(1, 9);
    }
  });

  // Bartlett: two AR(1) series of memory m are worth n (1 - m²) / (1 + m²) independent readings.
  it.each([0, 0.8, 0.95, 0.99])("comes near Bartlett's effective size at a memory of %s", async (memory) => {
    const random = randomOf(1);
    const found = await findCorrelations(Frame.from(signalsOf(12, () => series(8000, wander(random, memory)))), {
      threshold: 0,
    });
    const ratio = found.col('nEff').mean() / ((8000 * (1 - memory ** 2)) / (1 + memory ** 2));
    expect(ratio).toBeGreaterThan(0.7);
    expect(ratio).toBeLessThan(1.4);
  });

  it.each([{}, { maxLag: 5 }, { method: 'spearman' }, { method: 'kendall', threshold: 0.55 }])(
    'lists unrelated drifting signals as chance with %j',
    async (options) => {
      for (const seed of [1, 2, 3]) {
        const random = randomOf(seed);
        const columns = signalsOf(16, () => walk(random, 2000).map((value) => value + (seed - 1) * random.normal()));
        const found = await findCorrelations(Frame.from(columns), options);
        expect(found.numRows).toBeGreaterThan(0);
        expect(significant(found)).toBe(0);
        expect(found.notes.join()).toContain('may be chance');
      }
    },
  );

  it.each([
    ['one clock that was reset', (row) => (row === 0 ? 0 : 1.7e12 + 1000 * row)],
    ['sessions a year apart', (row) => 1.7e12 + 1000 * row + 3e10 * Math.floor(row / 700)],
    ['dates without a time of day', (row) => 864e5 * (19_000 + Math.floor(row / 1000))],
  ])('still sees drift with %s', async (_, timeAt) => {
    const random = randomOf(4);
    const columns = { time: series(2000, (row) => new Date(timeAt(row))), ...signalsOf(16, () => walk(random, 2000)) };
    const found = await findCorrelations(Frame.from(columns), { splitSize: 100_000 });
    expect(found.numRows).toBeGreaterThan(0);
    expect(found.col('nEff').max()).toBeLessThan(30);
  });

  it('puts a weaker finding that is significant before a stronger one that may be chance', async () => {
    const random = randomOf(6);
    const x = series(400, random.normal);
    const ramps = { up: series(400, (row) => row + 40 * random.normal()), down: series(400, (row) => -row) };
    const found = await findCorrelations(
      Frame.from({ ...ramps, x, y: x.map((value) => value + 0.6 * random.normal()) }),
    );
    expect(found.toObjects()).toMatchObject([
      { a: 'x', b: 'y', significant: true },
      { a: 'up', b: 'down', significant: false },
    ]);
    expect(found.col('r').get(0)).toBeLessThan(-found.col('r').get(1));
    expect(found.notes.join()).toContain('1 of 2 findings may be chance');
    expect((await findCorrelations(Frame.from(ramps))).notes.join()).toContain('The finding may be chance');
  });

  it('counts every lag as a test', async () => {
    const random = randomOf(5);
    const x = series(200, random.normal);
    const frame = Frame.from({ x, y: x.map((value) => value + 0.5 * random.normal()), z: series(200, random.normal) });
    const [{ p, q }] = (await findCorrelations(frame, { maxLag: 4 })).toObjects();
    expect(q / p).toBeCloseTo(3 * 9, 9);
  });

  it.each([1, 2, 3])('finds the hidden sinus of seed %s, and nothing else', async (seed) => {
    const { output, truth } = await generateLogs({ seed, devices: 3 });
    const expected = { group: truth.device, a: truth.reference, b: truth.signal, significant: true };
    expect((await findCorrelations(output)).toObjects()).toMatchObject([expected]);
  });
});
