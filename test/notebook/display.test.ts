import { afterAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/files';
import { startKernel } from './client';

const { run, value, stop } = startKernel(scratchFolder());
afterAll(stop);

const lastBar = ({ messages }) => messages.findLast(({ transient }) => transient?.display_id).data;

describe('tables', () => {
  test.each([
    'Frame.from({ id: ["a"], v: [1.5] })',
    'keyval(["a"], [1.5])',
    '[{ id: "a", v: 1.5 }]',
    'Frame.from({ v: [1.5] }).col("v")',
  ])('%s is one, with a plain form too', async (code) => {
    const { html, text } = await run(code);
    expect(html).toMatch(/<table.*<td[^>]*>1\.5<\/td>/);
    expect(text).toMatch(/───\n.*1\.5/);
  });

  test('show the ends of a large frame, and its size', async () => {
    const { html } = await run('Frame.from({ v: Float64Array.from({ length: 1e6 }, (_, i) => i) })');
    expect(html).toMatch(/>0<.*…<.*>999999<.*1,000,000 rows × 1 column/);
    expect(html.length).toBeLessThan(5000);
  });

  test('say which findings may be chance', async () => {
    const { html, text } = await run('Frame.from({ r: [0.9, 0.8, 0.8], significant: [true, false, null] })');
    expect(text).toContain('1 of 3 findings may be chance');
    expect(html.match(/<tr>.*?<\/tr>/g).map((row) => row.includes('may be chance'))).toEqual([
      false,
      false,
      true,
      false,
    ]);
  });

  test("keep users' text as text", async () => {
    await value('const evil = "</script><img src=x onerror=alert(1)>\\x1b[2J"');
    const job = `await mapreduce(Frame.from({ [evil]: [evil] }), (_, rows) => {
      status(evil); incrementCounter(evil, evil, 1); return keyval(evil, rows) })`;
    const { messages, error } = await run(`const out = ${job}; display(out); await fromDfs(out)`);
    const shown = messages.filter(({ data }) => data).flatMap(({ data }) => [data['text/html']]);
    expect(error).toBe('');
    expect(shown.join()).toContain('&lt;/script&gt;&lt;img');
    expect(shown.join()).not.toMatch(/<img|<\/script/);
    expect(JSON.stringify(messages)).not.toMatch(/[^\\]\\u001b/);
  });

  test('and other values can be shown in mid-cell, a promise in its place once it is ready', async () => {
    const { messages } = await run('display(new Promise((r) => setTimeout(r, 30, keyval([7])))); display(2); 3');
    const shown = messages.filter(({ data }) => data).map(({ type, data }) => `${type} ${data['text/plain'].at(-1)}`);
    expect(shown).toEqual(['display_data …', 'display_data 2', 'update_display_data 7', 'execute_result 3']);
  });

  test('give way to an object that shows itself', async () => {
    const { html, text } = await run("({ [Symbol.for('Jupyter.display')]: () => ({ 'text/html': '<b>me</b>' }) })");
    expect([html, typeof text]).toEqual(['<b>me</b>', 'string']);
  });
});

describe('jobs', () => {
  test("see the current values of earlier cells' variables, functions, classes and imports", async () => {
    await value(
      "import { sum } from 'simple-statistics'; let factor = 2; const input = Frame.from({ v: [1, 2, 3] })",
      'class Scale { of(x: number) { return x * factor } } const scale = new Scale()',
      'function total(log: Frame) { return scale.of(sum(log.col("v").toArray())) }',
    );
    const job = '(await fromDfs(await mapreduce(input, (_, log) => keyval("k", total(log))))).pairs()[0][1]';
    expect([await value(job), await value('factor = 10', job)]).toEqual(['12', '60']);
  });

  test("fail at the cell's line, and refuse to change its variables", async () => {
    const { error, reply } = await run('type T = 1;\nawait mapreduce(input, () => {\n\n  throw new Error("no");\n})');
    expect(error).toContain(`In[${reply.execution_count}]:4:9\n    4 |   throw new Error("no");`);
    expect((await run('await mapreduce(input, () => { factor++ })')).error).toContain('assigns to `factor`');
    expect((await run('const seen = []; await mapreduce(input, () => { seen.push(1) })')).error).toContain('`seen`');
  });

  test('show a live bar that ends as a summary, with the job page folded', async () => {
    const result = await run(`await mapreduce(input, async (_, log) => {
      console.log('from a task'); await new Promise((r) => setTimeout(r, 300)); return keyval('k', log.col('v'));
    }, (k, v) => keyval(k, v.length))`);
    expect(result.ofType('display_data')[0].data['text/html']).toContain('progressbar');
    expect(result.printed).toBe('from a task\n');
    expect(lastBar(result)['text/plain']).toMatch(/^✓ [^\n]* m?s$/);
    expect(lastBar(result)['text/html']).toMatch(
      /<details>.*map 0, attempt 1.*skew.*spills.*retries.*Map input records/,
    );
    expect(result.text).toMatch(/Dataset · 1 record/);
  });

  test('give a size and a rate for files, and none for what they are handed in memory', async () => {
    await value("const many = Frame.from({ v: new Float64Array(300_000).fill(1234) }); await many.write('many.csv')");
    expect(lastBar(await run("await readFrame('many.csv')"))['text/plain']).toMatch(/ · 1\.5 MB in .*B\/s$/);
    const inMemory = await run('await generateLogs({ devices: 1, rows: 9 }); await mapreduce(many, () => null)');
    expect(lastBar(inMemory)['text/plain']).toMatch(/^✓ 2 jobs · [\d.]+ m?s$/);
  });

  test('share one bar in a cell', async () => {
    const result = await run('for (let i = 0; i < 30; i++) await mapreduce(input, (_, log) => log)');
    expect(result.ofType('display_data')).toHaveLength(1);
    expect(lastBar(result)['text/plain']).toMatch(/^✓ 30 jobs/);
  });

  test("set a note's option names as code", async () => {
    await value("require('fs').writeFileSync('bare.csv', '1,2\\n3,4\\n')");
    expect((await run("await readFrame('bare.csv')")).html).toContain('<code>names</code>');
  });

  test('show a note once', async () => {
    await value("require('fs').writeFileSync('log.csv', 'Export 1\\na;b\\n1;2\\n3;4\\n')");
    const hidden = await run("const log = await readFrame('log.csv')");
    const shown = await run("await readFrame('log.csv')");
    const [note] = JSON.parse((await run('console.log(JSON.stringify(log.notes))')).printed);
    expect(lastBar(hidden)['text/plain']).toContain(note);
    expect(shown.text).toContain(note);
    expect(lastBar(shown)['text/plain']).not.toContain(note);
  });
});
