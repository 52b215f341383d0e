import { correlationMatrix, Frame, findCorrelations } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { writeFile, writeFiles } from '../support/files';
import { csvOf, expectPairs, pairNames, randomOf, series, textbook, walk } from './support';

const ROWS = 120;
const random = randomOf(1);
const noise = (level = 0) => series(ROWS, () => level + random.normal());
const minutes = (step = (row) => row) => series(ROWS, (row) => new Date(1.7e12 + 6e4 * step(row)));
const inTurn = (...values) => series(ROWS, (row) => values[row % values.length]);
const counter = series(ROWS, (row) => row + 1);

async function groupsOf(input, options = {}) {
  const found = await findCorrelations(input, { threshold: 0, ...options });
  return [...new Set(found.col('group').toArray())].sort();
}

describe('the device column', () => {
  it.each([
    ['device', ['a', 'b']],
    ['deviceID', [11, 12]],
    ['Serial Number', ['007', '7']],
    ['id', [3, 4]],
    ['unit', [1, 2]],
    ['compressor_id', [5, 6]],
    ['kiln', ['K1', 'K2']],
  ])('is %s, and is noted', async (name, devices) => {
    const frame = Frame.from({ [name]: inTurn(...devices), x: noise(), y: noise() });
    const found = await findCorrelations(frame, { threshold: 0 });
    expect(found.col('group').toArray().sort()).toEqual(devices);
    expect(found.notes.join()).toContain(`'${name}' was taken for a device`);
    expect(pairNames(await findCorrelations(frame, { threshold: 0, by: null }))).toEqual(['x y']);
  });

  it('is any text that tells rows of the same time apart', async () => {
    const columns = { time: minutes((row) => row >> 1), room: inTurn('hall', 'attic'), x: noise(), y: noise() };
    expect(await groupsOf(Frame.from(columns))).toEqual(['attic', 'hall']);
  });

  it.each([
    ['id', counter],
    ['status', inTurn('ok', 'ok', 'warn')],
    ['error_id', inTurn(0, 0, 4)],
    ['pump', inTurn(0, 1)],
    ['sensor', inTurn(512, 513, 511)],
  ])('is not %s', async (name, values) => {
    expect(await groupsOf(Frame.from({ time: minutes(), [name]: values, x: noise(), y: noise() }))).toEqual([null]);
  });

  it('keeps rows without a device as a group of their own', async () => {
    expect(await groupsOf(Frame.from({ device: inTurn('a', null), x: noise(), y: noise() }))).toEqual(['a', null]);
  });
});

describe('several files without a device column', () => {
  const log = (level) => csvOf({ time: minutes(), x: noise(level), y: noise(level) });
  const folderOf = (...names) => writeFiles(Object.fromEntries(names.map((name, index) => [name, log(50 * index)])));

  it('are not pooled by accident', async () => {
    const folder = folderOf('north.csv', 'south.csv');
    expect((await findCorrelations(folder)).numRows).toBe(0);
    expect(await groupsOf(folder)).toEqual(['north', 'south']);
    expect(pairNames(await findCorrelations(folder, { by: null }))).toEqual(['x y']);
  });

  it("are one device's when only a date or a part number tells them apart", async () => {
    expect(await groupsOf(folderOf('a-2024-01-01.csv', 'a-2024-01-02.csv', 'b-2024-01-01.csv'))).toEqual(['a', 'b']);
    expect(await groupsOf(folderOf('part-00000.csv', 'part-00001.csv'))).toEqual([null]);
    expect(await groupsOf(folderOf('20240101.csv', '20240102.csv'), { by: 'file' })).toEqual(['20240101', '20240102']);
  });

  it('are paired by time when each holds another signal', async () => {
    const [heat, flow] = [noise(), noise()];
    const late = { time: minutes().slice(10), flow: flow.slice(10) };
    const folder = writeFiles({ 'a.csv': csvOf({ time: minutes(), heat }), 'b.csv': csvOf(late) });
    const expected = { a: 'heat', b: 'flow', ...textbook(heat.slice(10), flow.slice(10)) };
    expectPairs(await findCorrelations(folder, { threshold: 0 }), [expected]);
  });
});

describe('signals', () => {
  const signalsOf = async (input, options = {}) => (await correlationMatrix(input, options)).columns.slice(1);

  it.each(['#', 'index', 'RECORD', 'Unnamed: 0', 'cycle', 'reading', 't', 'Time [s]', 'timestamp', 'event_id'])(
    'do not include %s unless it is asked for',
    async (name) => {
      const frame = Frame.from({ [name]: counter, x: noise(), y: noise() });
      expect(await signalsOf(frame)).toEqual(['x', 'y']);
      expect(await signalsOf(frame, { columns: [name, 'y'] })).toEqual([name, 'y']);
    },
  );

  it.each(['t', 'T', 'reading', 'response_time', 'humid'])('include a measurement called %s', async (name) => {
    expect(await signalsOf(Frame.from({ [name]: walk(random, ROWS), x: noise() }))).toEqual([name, 'x']);
  });

  it.each(['failure', 'Machine failure', 'is_anomaly', 'changepoint', 'label'])(
    'do not include 0 and 1 called %s, any more than true and false',
    async (name) => {
      const [x, y] = [inTurn(1, 2, 9), noise()];
      const frame = Frame.from({ x, y, [name]: inTurn(0, 0, 1) });
      expect(await signalsOf(frame)).toEqual(await signalsOf(Frame.from({ x, y, [name]: inTurn(false, false, true) })));
      expect((await findCorrelations(frame)).notes.join()).toContain(`Labels of 0 and 1 are not signals: '${name}'`);
      expect(pairNames(await findCorrelations(frame, { reference: name }))).toEqual([`${name} x`]);
      await expect(findCorrelations(frame.drop('y'))).rejects.toThrow(/only 'x'.*Labels of 0 and 1/);
    },
  );

  it('include a switch, and a count that is named like a label', async () => {
    const frame = Frame.from({ valve: inTurn(0, 1), alarm: inTurn(0, 1, 5), x: noise() });
    expect(await signalsOf(frame)).toEqual(['valve', 'alarm', 'x']);
  });

  it('do not include numbers with a unit, which is noted', async () => {
    const found = await findCorrelations(
      Frame.from({ x: noise(), y: noise(), force: counter.map((n) => `${n}.5 kN`) }),
    );
    expect(found.notes.join()).toMatch(/Text is no signal.*'force'/);
  });

  it('leave out what is excluded, and a column that is empty until some text', async () => {
    const rows = 60_000;
    const event = series(rows, (row) => (row === 40_000 ? 'Logged' : null));
    const columns = {
      x: series(rows, Math.sin),
      y: series(rows, Math.cos),
      mode: series(rows, (row) => row % 2),
      event,
    };
    expect(await signalsOf(writeFile('log.csv', csvOf(columns)), { exclude: ['mode'] })).toEqual(['x', 'y']);
  });
});

describe('time', () => {
  it('is not needed in order to correlate rows whose dates are ambiguous', async () => {
    const file = writeFile('log.csv', 'date,x,y\n01/02/2024,1,2\n02/02/2024,2,4\n03/02/2024,4,9\n04/02/2024,3,6\n');
    expect(pairNames(await findCorrelations(file))).toEqual(['x y']);
    await expect(findCorrelations(file, { maxLag: 1 })).rejects.toThrow(/timeFormat/);
  });

  it('may be text in a frame', async () => {
    const x = noise();
    const columns = { time: minutes().map((time) => time.toISOString()), x, y: x.map((_, row) => x[row - 2] ?? null) };
    const found = await findCorrelations(Frame.from(columns).sample(ROWS, { seed: 1 }), { maxLag: 2 });
    expect(found.toObjects()).toMatchObject([{ a: 'x', b: 'y', lag: 2, lagTime: 120, atEdge: true }]);
  });
});
