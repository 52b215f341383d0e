import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { median } from 'simple-statistics';
import {
  explainIncident,
  Frame,
  findChanges,
  findCorrelations,
  findPeriodic,
  generateLogs,
  plot,
  rollingCorrelation,
} from 'tsmr';
import { beforeAll, describe, expect, test } from 'vitest';
import { runCommand } from '../support/command';
import { scratchFolder, writeFile } from '../support/files';

describe('a correlation', () => {
  // y repeats x two rows later.
  const [x, y] = [
    [1, 5, 2, 8, 3, 9, 4, 7],
    [6, 0, 1, 5, 2, 8, 3, 9],
  ];

  test.each([
    [{ x, y }, 'y, 2 steps later'],
    [{ y, x }, 'x, 2 steps earlier'],
  ])('is drawn with its lag taken out, whichever signal comes first', async (columns, moved) => {
    const found = await findCorrelations(Frame.from(columns), { maxLag: 2, threshold: 0.99 });
    const [first, second, scatter] = (await plot(found)).toPlotly().data;
    expect(second.name).toBe(moved);
    expect([first.y, second.y, scatter.x, scatter.y]).toEqual(Array(4).fill([1, 5, 2, 8, 3, 9]));
  });

  test('opens on a few periods of a fast sinus', async () => {
    const { output, truth } = await generateLogs({ devices: 2, signals: 2 });
    const { layout } = (await plot(await findCorrelations(output))).toPlotly();
    const [from, to] = layout.xaxis.range.map((time) => Date.parse(`${time}Z`) / 1000);
    expect((to - from) / truth.period).toSatisfy((periods) => periods > 4 && periods < 9);
    expect(layout.title.text).toBe(`${truth.device}: reference and ${truth.signal}`);
  });

  test('needs a frame that an analysis made, and a row of it', async () => {
    await expect(plot.finding(Frame.from({ a: ['x'], b: ['y'] }))).rejects.toThrow(/does not lead back/);
    const found = await findCorrelations(Frame.from({ x, y }), { threshold: 0 });
    await expect(plot.finding(found, { row: 1 })).rejects.toThrow(/`row` must be/);
    await expect(plot.finding(found.slice(0, 0))).rejects.toThrow(/no finding to plot/);
  });
});

test.each([
  ['dates', (step) => new Date(Date.UTC(2024, 0, 1, 0, step))],
  ['numbers', (step) => 500 + 2 * step],
  ['seconds since 1970', (step) => 1_700_000_000 + 60 * step],
  ['nothing', () => null],
])('the fitted sinus of a period lies on the readings, timed by %s', async (_, timeAt) => {
  const steps = Array.from({ length: 640 }, (_, step) => step);
  const v = steps.map((step) => 10 + 3 * Math.sin((2 * Math.PI * step) / 32 + 1) + 0.01 * Math.sin(step ** 2));
  const frame = Frame.from(timeAt(0) === null ? { v } : { time: steps.map(timeAt), v });
  const [readings, sinus] = (await plot(await findPeriodic(frame))).toPlotly().data;
  expect(sinus.y.length).toBeGreaterThan(150);
  expect(sinus.y).toEqual(readings.y.slice(0, sinus.y.length).map((value) => expect.closeTo(value, 1)));
  const place = (x) => (typeof x === 'string' ? Date.parse(`${x}Z`) : x);
  expect((place(sinus.x[150]) - place(readings.x[0])) / (place(readings.x[150]) - place(readings.x[0]))).toBeCloseTo(
    1,
    2,
  );
});

describe('in a fleet', () => {
  let logs = null;
  let found = null;
  beforeAll(async () => {
    logs = await generateLogs({ scenario: 'fleet', devices: 6, rows: 2000 });
    found = await findCorrelations(logs.output, { every: '5m', maxLag: 15 });
  });

  test('a filtered finding says who leads, and by how long', async () => {
    const { device, lag } = logs.truth.pairs.findLast((pair) => pair.lag > 0);
    const figure = await plot.finding(found.filter((row) => row.group === device && row.a === 'load'));
    expect(inspect(figure)).toMatch(`${device}: load leads temperature by ${5 * lag} min (r = 0.9`);
  });

  test('drift is shown whole, and called chance', async () => {
    const figure = await plot.finding(found.filter((row) => !row.significant));
    expect(inspect(figure)).toMatch(/: \w+ and \w+ \(.*may be chance/);
    expect(figure.toPlotly().layout.xaxis.range).toBeUndefined();
  });

  test('a change is marked at its moment, and the rolling r falls there', async () => {
    const { data, layout } = (await plot(await findChanges(logs.output, { columns: ['speed', 'flow'] }))).toPlotly();
    const marked = Date.parse(`${layout.shapes[0].x0}Z`);
    expect(Math.abs(marked - logs.truth.failure.at)).toBeLessThan(3_600_000);
    const { x, y } = data.at(-1);
    const medianR = (keep) => median(y.filter((r, index) => r !== null && keep(Date.parse(`${x[index]}Z`))));
    expect(medianR((time) => time < marked)).toBeGreaterThan(0.9);
    expect(medianR((time) => time > marked)).toBeLessThan(0.5);
  });

  test('an incident is ranked as bars, and shaded in the plot of each difference', async () => {
    const incident = ['2024-03-07 00:00:00', '2024-03-07 18:00:00'];
    const differences = await explainIncident(logs.output, { incident, columns: ['speed', 'flow', 'vibration'] });
    const [bars] = (await plot(differences)).toPlotly().data;
    expect(bars.y[0]).toMatch(`${logs.truth.failure.device}: `);
    for (const kind of ['level', 'relationship']) {
      const { layout } = (await plot.finding(differences.filter((row) => row.kind === kind))).toPlotly();
      expect([layout.shapes[0].x0, layout.shapes[0].x1]).toEqual(incident);
    }
  });

  test('a rolling correlation is a line for each device', async () => {
    const rolling = await rollingCorrelation(logs.output, { columns: ['speed', 'flow'], window: '6h' });
    const { data, layout } = (await plot(rolling)).toPlotly();
    expect([layout.title.text, data.length, data[0].name]).toEqual(['r of speed and flow over time', 6, 'pump001']);
    expect((await plot.finding(rolling, { row: 100 })).toPlotly().data[1].name).toBe('flow');
  });

  test('two devices are drawn under the name of their signal', async () => {
    const together = await findCorrelations(logs.output, { across: 'voltage', every: '5m' });
    const { a, b } = together.toObjects()[0];
    const figure = await plot(together);
    expect(inspect(figure)).toMatch(`voltage: ${a} and ${b}`);
    expect(Math.abs(figure.toPlotly().data[1].y[0] - 400)).toBeLessThan(15);
  });
});

describe('the report', () => {
  const hostile = ['<img src=x onerror=alert(1)>', '</script><b>bold</b>'];
  const csvText = `device,${hostile[1]},b\n${[1, 2, 4, 3, 9].map((value) => `${hostile[0]},${value},${2 * value}`).join('\n')}\n`;

  test("is one page, in which users' markup stays text", () => {
    const path = join(scratchFolder(), 'report.html');
    expect(runCommand(['correlate', writeFile('<i>.csv', csvText), '--html', path]).status).toBe(0);
    const [head, body] = readFileSync(path, 'utf8').split('\n<body>\n');
    expect(head).toContain("default-src 'none'");
    expect(body).toContain('&lt;img src=x onerror=alert(1)&gt;');
    expect(body.match(/<\/script>/g)).toHaveLength(1);
    const svg = Buffer.from(/base64,([^"]+)/.exec(body)[1], 'base64').toString();
    expect(svg).toContain('&lt;/script&gt;');
    // Plotly would render tags that reach it, so the figure must hold none, escaped for JSON or not.
    expect(body + svg).not.toMatch(/<img src=x|<b>bold|<i>\.csv|\\u003c/);
  });

  test('replaces an earlier report, but no other file', async () => {
    const input = writeFile('log.csv', csvText);
    const found = await findCorrelations(input);
    const path = await plot.report(found, join(scratchFolder(), 'report.html'));
    await plot.report(found.slice(0, 0), path);
    expect(readFileSync(path, 'utf8').slice(-200)).toContain('Nothing was found');
    await expect(plot.report(found, input)).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    expect(readFileSync(input, 'utf8')).toBe(csvText);
  });
});
