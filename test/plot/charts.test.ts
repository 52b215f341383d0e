import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { Frame, keyval, plot } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/files';

const minute = (count) => new Date(Date.UTC(2024, 0, 1, 0, count));
const log = Frame.from({
  time: [2, 2, 0, 0, 1, 1].map(minute),
  device: ['a', 'b', 'a', 'b', 'a', 'b'],
  heat: [3, 30, 1, 10, 2, null],
  load: [6, 5, 2, 1, 3, 4],
});
const bundleOf = (figure) => figure[Symbol.for('Jupyter.display')]();

describe('plot.line', () => {
  test('draws each device in time order, with times as UTC text', () => {
    const { data } = plot.line(log, { y: 'heat', by: 'device' }).toPlotly();
    expect(data).toMatchObject([
      { name: 'a', x: ['2024-01-01 00:00', '2024-01-01 00:01', '2024-01-01 00:02'], y: [1, 2, 3] },
      { name: 'b', x: ['2024-01-01 00:00', '2024-01-01 00:02'], y: [10, 30] },
    ]);
  });

  test('finds the device column, and a clock that is split in two', () => {
    const day = new Date('2024-01-02');
    const split = { '#': [1, 2, 3, 4], Date: Array(4).fill(day), Time: ['06:00', '06:00', '07:30', '07:30'] };
    const { data } = plot.line({ ...split, mote_id: [1, 2, 1, 2], v: [5, 6, 7, 8] }).toPlotly();
    expect(data).toMatchObject([
      { name: '1', x: ['2024-01-02 06:00', '2024-01-02 07:30'], y: [5, 7] },
      { name: '2', y: [6, 8] },
    ]);
  });

  test('stacks all signals over one time axis, and overlays those that are named', () => {
    const stacked = plot.line(log, { by: [] }).toPlotly();
    expect(stacked.data.map(({ yaxis }) => yaxis)).toEqual(['y', 'y2']);
    expect(stacked.layout.xaxis2.matches).toBe('x');
    const overlaid = plot.line(log, { y: ['heat', 'load'], by: [] }).toPlotly();
    expect(overlaid.data.map(({ name, yaxis }) => [name, yaxis])).toEqual([
      ['heat', 'y'],
      ['load', 'y'],
    ]);
  });

  test.each([
    ['an array', [4, 5]],
    ['a typed array', Float32Array.of(4, 5)],
    ['a column', Frame.from({ v: [4, 5] }).col('v')],
    ['row objects', [{ v: 4 }, { v: 5 }]],
    ['named columns', { v: [4, 5] }],
    ['pairs', keyval(['p', 'p'], [4, 5])],
  ])('takes %s', async (_, data) => {
    expect((await plot(data)).toPlotly().data).toMatchObject([{ x: [0, 1], y: [4, 5] }]);
  });

  test('thins ten million points to a small output that has the peak, and says so', () => {
    const values = new Float64Array(10_000_000).fill(1);
    values[7_654_321] = 99;
    const figure = plot.line(values);
    const [{ x, y }] = figure.toPlotly().data;
    expect(x[y.indexOf(99)]).toBe(7_654_321);
    expect(inspect(figure)).toContain('10,000,000 points, thinned with peaks kept');
    expect(JSON.stringify(bundleOf(figure)).length).toBeLessThan(150_000);
  });
});

test('a histogram counts into bins with round edges that hold their lower edge', () => {
  // numpy.histogram([0, .1, .3, .3, .35, .6, .7], bins=np.arange(9) / 10)
  const figure = plot.histogram([0, 0.1, 0.3, 0.3, 0.35, 0.6, 0.7, null], { bins: 7 });
  const [{ x, y }] = figure.toPlotly().data;
  expect(y).toEqual([1, 1, 0, 3, 0, 0, 1, 1]);
  expect(x[0]).toBeCloseTo(0.05);
  expect(inspect(figure)).toContain('7 values · 1 missing');
});

test('a scatter has the complete pairs of the first two numeric columns', () => {
  expect(plot.scatter(log).toPlotly().data).toMatchObject([{ x: [3, 30, 1, 10, 2], y: [6, 5, 2, 1, 3] }]);
});

describe('plot.heatmap', () => {
  const cells = (data) => plot.heatmap(data).toPlotly().data[0];

  test('correlates the columns of readings, and leaves a flat one blank', () => {
    const { z } = cells({ x: [1, 2, 3, 4], down: [8, 6, 4, 2], flat: [1, 1, 1, 1] });
    expect(z).toEqual([
      [1, -1, null],
      [-1, 1, null],
      [null, null, null],
    ]);
  });

  test('draws a matrix as it is', () => {
    expect(cells({ signal: ['p', 'q'], p: [1, 0.25], q: [0.25, 1] }).z).toEqual([
      [1, 0.25],
      [0.25, 1],
    ]);
  });

  test('puts linked findings next to each other', () => {
    const { x, z } = cells({ a: ['d1', 'd2'], b: ['d3', 'd4'], r: [0.9, -0.8] });
    expect(x.join('').split('\u200b')).toEqual(['d1', 'd3', 'd2', 'd4', '']);
    expect([z[0], z[3]]).toEqual([
      [1, 0.9, null, null],
      [null, null, -0.8, 1],
    ]);
  });

  test('refuses findings of several groups', () => {
    expect(() => cells({ a: ['p', 'p'], b: ['q', 'q'], r: [0.9, 0.8] })).toThrow(/Filter the findings to one group/);
  });
});

describe('any plot', () => {
  test.each([
    ['no rows', log.slice(0, 0)],
    ['one row', log.slice(0, 1)],
    ['flat values', { p: [2, 2, 2], q: [0, 0, 0] }],
    ['infinite values', { p: [1, Infinity, 3], q: [-Infinity, NaN, 3] }],
    ['values that differ in their last digit', { p: [1e15, 1e15 + 0.125], q: [1e-300, 2e-300] }],
    ['the largest values', { p: [-1e308, 1e308], q: [1, 2] }],
  ])('has a picture of %s', (_, data) => {
    for (const kind of ['line', 'scatter', 'histogram', 'heatmap']) {
      expect(plot[kind](data).toSvg(), kind).toMatch(/^<svg (?!.*(NaN|undefined|Infinity)).*<\/svg>$/);
    }
  });

  test('packs values for the notebook without losing those that differ late', () => {
    const values = [1_000_000.01, 1_000_000.02];
    const { y } = bundleOf(plot.line(values))['application/vnd.plotly.v1+json'].data[0];
    expect([...new Float64Array(Uint8Array.from(Buffer.from(y.bdata, 'base64')).buffer)]).toEqual(values);
  });

  test("has no button that sends data to Plotly's service", () => {
    expect(plot.line(log).toPlotly().config.showSendToCloud).toBe(false);
  });

  test('gives Plotly text with no markup in it, in entities that Plotly knows', () => {
    const { layout } = plot.line(log, { title: '<a href="x">$1 & 2$' }).toPlotly();
    expect(layout.title.text).toBe('&lt;a href=&#34;x&#34;&gt;&#36;1 &amp; 2&#36;');
  });

  test('is saved as a picture or a page, but not over a file', async () => {
    const [figure, folder] = [plot.line(log), scratchFolder()];
    expect(readFileSync(await figure.save(join(folder, 'a.svg')), 'utf8')).toBe(figure.toSvg());
    expect(readFileSync(await figure.save(join(folder, 'a.html')), 'utf8')).toMatch(/^<!doctype html>/);
    await expect(plot.scatter(log).save(join(folder, 'a.svg'))).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    await expect(figure.save(join(folder, 'a.png'))).rejects.toThrow(/\.html or \.svg/);
  });

  test.each([
    [() => plot.line(log, { y: 'haet' }), /no column 'haet'. Did you mean 'heat'/],
    [() => plot.line(log, { colour: 'device' }), /has no option 'colour'/],
    [() => plot.scatter(log, { x: 'device' }), /'device' holds text/],
    [() => plot.histogram(log.select('device')), /No numeric column/],
    [() => plot.line('logs.csv'), /readFrame/],
    [() => plot.line(null), /data in memory/],
    [() => plot.line(log, { points: 0 }), /`points` must be/],
    [() => plot.line(log, { title: 3 }), /`title` must be a string/],
  ])('names the fault in bad call %#', (attempt, message) => {
    expect(attempt).toThrow(message);
  });
});

describe("a logger's code for a missing reading", () => {
  const withCode = (values) => values.map((value, row) => (row % 5 === 4 ? -200 : value));
  const rising = Array.from({ length: 30 }, (_, row) => row + 1);
  const coded = { up: withCode(rising), down: withCode(rising.toReversed()) };

  test('does not turn the sign of a heat map', () => {
    expect(plot.heatmap(coded).toPlotly().data[0].z[0][1]).toBe(-1);
    expect(plot.heatmap(coded, { sentinels: false }).toPlotly().data[0].z[0][1]).toBeGreaterThan(0.9);
  });

  test.each(['line', 'scatter', 'histogram'])('is left out of plot.%s, which says so', (kind) => {
    const lowest = ({ data }) => Math.min(...data.flatMap(({ x, y }) => [...x, ...y]).filter(Number.isFinite));
    const figure = plot[kind](coded).toPlotly();
    expect(lowest(figure)).toBeGreaterThanOrEqual(0);
    expect(figure.layout.title.subtitle.text).toContain('-200 taken for missing');
    expect(lowest(plot[kind](coded, { sentinels: false }).toPlotly())).toBeLessThan(-100);
  });
});

test('a log without dates is drawn over its counter, a line for each device', () => {
  const engines = { unit: [1, 1, 1, 2, 2, 2], cycle: [1, 2, 3, 1, 2, 3], heat: [5, 7, 6, 9, 8, 4] };
  expect(plot.line(engines).toPlotly().data).toMatchObject([
    { name: '1', x: [1, 2, 3], y: [5, 7, 6] },
    { name: '2', x: [1, 2, 3], y: [9, 8, 4] },
  ]);
  expect(plot.line({ cycle: [1, 2, 3] }).toPlotly().data).toMatchObject([{ x: [0, 1, 2], y: [1, 2, 3] }]);
});

test('a tally is drawn as named bars', async () => {
  const bars = [{ type: 'bar', y: ['a\u200b', 'b\u200b'], x: [6, 40] }];
  expect((await plot(log.groupby('device').sum('heat'))).toPlotly().data).toMatchObject(bars);
  expect(plot.bar(keyval(['a', 'gap', 'b'], [6, null, 40])).toPlotly().data).toMatchObject(bars);
});

test('the title of a stacked panel is no longer than the panel', () => {
  const figure = plot.line({ 'Temp, °C (LGR S/N: 20889887, SEN S/N: 20889887)': [1, 2], b: [1, 3], c: [4, 1] });
  expect(figure.toPlotly().layout.yaxis.title.text).toBe('Temp, °C (LGR …');
  expect(figure.toSvg()).toContain('>Temp, °C (LGR …<');
});

test('a heat map shows no negative zero', () => {
  const { annotations } = plot.heatmap({ signal: ['p', 'q'], p: [1, -0.001], q: [-0.001, 1] }).toPlotly().layout;
  expect(annotations.map(({ text }) => text)).toEqual(['1.00', '0.00', '0.00', '1.00']);
});
