// One set of jobs for every backend. What they must give is worked out here in plain JavaScript, or is Hadoop's own
// published output; the correlation search must find what was planted, with the figures of the local backend.
import { sampleCorrelation } from 'simple-statistics';
import {
  cor,
  dfs,
  equijoin,
  Frame,
  findCorrelations,
  fromDfs,
  generateLogs,
  incrementCounter,
  keyval,
  mapreduce,
  status,
  toDfs,
} from 'tsmr';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { jobEvents } from '#dist/src/job/events';
import { readText } from '../storage/support';
import { WORD_COUNT } from '../support/word-count';
import { failureOf, isRunning, newPath, putFiles } from './support';

const FRAMEWORK = 'Map-Reduce Framework';
const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);
const pairsOf = async (job) => (await fromDfs(await job)).pairs();
const rounded = (rows) =>
  JSON.parse(JSON.stringify(rows), (_, value) => (typeof value === 'number' ? Number(value.toPrecision(8)) : value));

/** The `progress` events from now to the end of the test. */
export function watchProgress(listener = (_) => {}) {
  const events = [];
  const record = (event) => listener(events[events.push(event) - 1]);
  jobEvents.on('progress', record);
  onTestFinished(() => void jobEvents.off('progress', record));
  return events;
}

export function backendSuite(name, backend) {
  describe(`Jobs on ${name}`, () => {
    it('runs the demonstrator, with a variable and a package that travel', async () => {
      const { output, files } = await generateLogs({ output: newPath(), scenario: 'eedigi', devices: 5, rows: 2000 });
      const limit = 0.5;
      const found = await pairsOf(
        mapreduce(
          output,
          (_, log) => keyval(log.col('id'), log.select('y', 'v')),
          (id, log) => {
            const r = cor(log.col('y'), log.col('v'));
            const byPackage = sampleCorrelation(log.col('y').toArray(), log.col('v').toArray());
            return Math.abs(r) > limit ? keyval(id, Frame.from([{ r, byPackage }])) : null;
          },
          { backend },
        ),
      );
      const expected = [];
      for (const file of files) {
        const [header, ...rows] = (await readText(file))
          .trim()
          .replaceAll('"', '')
          .split('\n')
          .map((line) => line.split(';'));
        const column = (title) => rows.map((row) => row[header.indexOf(title)]);
        const r = sampleCorrelation(column('y').map(Number), column('v').map(Number));
        if (Math.abs(r) > limit) expected.push([column('id')[0], { r, byPackage: r }]);
      }
      expect(expected).not.toEqual([]);
      expect(rounded(found.map(([id, value]) => [String(id), value]))).toEqual(rounded(expected));
    });

    it('finds the planted lags', async () => {
      const { output, truth } = await generateLogs({ output: newPath(), scenario: 'fleet', devices: 12, rows: 1500 });
      const options = { by: 'device', maxLag: 30 };
      const found = (await findCorrelations(output, { ...options, backend })).toObjects();
      const lagged = truth.pairs.filter(({ lag }) => lag !== 0);
      expect(lagged).not.toEqual([]);
      for (const { device, a, b, lag } of lagged) {
        const row = found.find((each) => each.group === device && [a, b].includes(each.a) && [a, b].includes(each.b));
        expect(row.a === a ? row.lag : -row.lag).toBe(lag);
      }
      expect(rounded(found)).toEqual(rounded((await findCorrelations(output, options)).toObjects()));
    });

    it("counts words with Hadoop's counters, and brings back logs, status and progress", async () => {
      const input = await putFiles({ 'words.txt': 'hello World!\n'.repeat(26) + 'Goodbye Life?\n'.repeat(30) });
      const log = vi.spyOn(console, 'log').mockImplementation(() => {});
      onTestFinished(() => log.mockRestore());
      const events = watchProgress();
      const output = newPath();
      const counted = await mapreduce(
        input,
        (_, lines) => {
          console.log('lines:', lines.length);
          status('splitting');
          incrementCounter('Mine', 'Lines', lines.length);
          return keyval(
            lines.flatMap((line) => line.split(' ')),
            1,
          );
        },
        (word, counts) => keyval(word, sum(counts)),
        { backend, combine: true, output },
      );
      expect(events.at(-1)).toMatchObject({ mapDone: 1, reduceDone: 1, status: 'splitting' });
      expect(log.mock.calls).toEqual([['%s', 'lines: 56']]);
      expect(Object.fromEntries(await pairsOf(output))).toEqual({ Goodbye: 30, 'Life?': 30, 'World!': 26, hello: 26 });
      // This job writes another format, and so other bytes.
      const { 'File Output Format Counters': _, ...published } = WORD_COUNT.counters;
      const ofRecords = Object.entries(WORD_COUNT.counters[FRAMEWORK]).filter(([name]) =>
        / (input|output) /.test(name),
      );
      expect(counted.counters).toMatchObject({
        ...published,
        Mine: { Lines: 56 },
        [FRAMEWORK]: Object.fromEntries(ofRecords),
      });
    });

    it('joins a file with a frame from memory', async () => {
      const readings = await putFiles({ 'readings.csv': 'id,value\n1,10\n2,20\n1,11\n' });
      const byId = (_, rows) => keyval(rows.col('id'), rows.drop('id'));
      const sites = Frame.from({ id: [1, 3], site: ['north', 'south'] });
      expect(
        await pairsOf(equijoin(readings, sites, { backend, mapLeft: byId, mapRight: byId, outer: 'full' })),
      ).toEqual([
        [1, { 'value.l': 10, 'site.r': 'north' }],
        [1, { 'value.l': 11, 'site.r': 'north' }],
        [2, { 'value.l': 20, 'site.r': null }],
        [3, { 'value.l': null, 'site.r': 'south' }],
      ]);
    });

    it('keeps compound and non-ASCII keys apart, and values in input order, over splits and reducers', async () => {
      const sites = ['Zürich', '東京', '😀', '～', 'a\tb', 'a'];
      const rows = range(60_000).map((row) => ({ site: sites[row % 6], unit: row % 5, row }));
      const input = await putFiles({
        'log.csv': `site,unit,row\n${rows.map((row) => `${Object.values(row)}\n`).join('')}`,
      });
      // So little memory that each map task sends each reducer many segments.
      const plan = { splitSize: 300_000, reducers: 3, memoryLimit: 2 ** 22 };
      const out = await mapreduce(
        input,
        (_, log) => keyval(log.select('site', 'unit'), log.col('row')),
        (key, values) => keyval(key, values.join()),
        { backend, ...plan },
      );
      expect(out.counters['Job Counters']).toMatchObject({ 'Launched map tasks': 3, 'Launched reduce tasks': 3 });
      const expected = rows.slice(0, 30).map(({ site, unit, row }) => [
        { site, unit },
        range(2000)
          .map((step) => row + 30 * step)
          .join(),
      ]);
      const pairs = await pairsOf(out);
      expect(pairs).toHaveLength(30);
      expect(pairs).toEqual(expect.arrayContaining(expected));
    });

    it('starts over when a column turns out to hold text, in a job without a reduce', async () => {
      const codes = [...range(150_000).map((row) => `${row}`), 'E12', ...range(50_000).map((row) => `${row}`)];
      const input = await putFiles({ 'log.csv': `code,n\n${codes.map((code) => `${code},1\n`).join('')}` });
      const events = watchProgress();
      const out = await mapreduce(input, (_, log) => log.col('code'), null, { backend, splitSize: 800_000 });
      expect(events.some((event, index) => index > 0 && event.mapDone < events[index - 1].mapDone)).toBe(true);
      expect(Array.from((await fromDfs(out)).values)).toEqual(codes);
    });

    it('gives an empty result for an empty input', async () => {
      const empty = await toDfs([], { output: newPath() });
      const out = await mapreduce(
        empty,
        (_, values) => keyval('all', values),
        (key, values) => keyval(key, values.length),
        { backend },
      );
      expect(await pairsOf(out)).toEqual([]);
      expect(out.counters[FRAMEWORK]).toMatchObject({ 'Map input records': 0, 'Reduce output records': 0 });
    });

    it("shows a throwing map's own error, from the earliest task, and leaves nothing", async () => {
      const folder = await putFiles({ 'in/a.txt': 'first\n', 'in/b.txt': 'second\n' });
      const checkLine = async ([line]) => {
        if (line === 'first') await new Promise((resolve) => setTimeout(resolve, 500));
        throw new RangeError(`no good: ${line}`);
      };
      const options = { backend, splitSize: 100, output: `${folder}/out` };
      const error = await failureOf(
        mapreduce(
          `${folder}/in`,
          (_, lines) => checkLine(lines),
          () => null,
          options,
        ),
      );
      expect(error).toMatchObject({
        code: 'TASK_FAILED',
        message: `map failed on ${folder}/in/a.txt: RangeError: no good: first`,
      });
      expect(error.stack).toMatch(/at checkLine .*conformance\.ts/);
      expect(error.stack).not.toContain('tsmr-task');
      expect(await dfs.ls(folder)).toHaveLength(1);
    });

    it('stops a task that never yields when the job is interrupted', async () => {
      const folder = await putFiles({ 'in.txt': 'x\n' });
      const sign = `${folder}/pid`;
      const spin = async () => {
        await dfs.write(sign, String(process.pid));
        for (;;);
      };
      const controller = new AbortController();
      const failure = failureOf(
        mapreduce(`${folder}/in.txt`, spin, null, { backend, output: `${folder}/out`, signal: controller.signal }),
      );
      const pid = Number(
        await vi.waitFor(() => readText(sign), { timeout: 300_000, interval: 200 }).finally(() => controller.abort()),
      );
      expect((await failure).code).toBe('CANCELLED');
      if (pid !== process.pid) await vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 30_000 });
      expect(await dfs.ls(folder)).toHaveLength(2);
    });
  });
}
