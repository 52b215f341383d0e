// The behaviour expected is IPython's, and the messages are those of Jupyter's messaging specification 5.3.
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as api from 'tsmr';
import { afterAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/files';
import { startKernel } from './client';

const { run, value, call, folder, stop } = startKernel(scratchFolder());
afterAll(stop);

function write(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}
const complete = async (code) => (await call('ask', 'complete', code)).matches;

describe('the API', () => {
  test('is there in an empty folder, every name with a type', async () => {
    const isTyped = (name) => `true satisfies (0 extends 1 & typeof ${name} ? never : true); ${name}.valueOf;`;
    await value(Object.keys(api).map(isTyped).join('\n'));
    expect(await value("import * as tsmr from 'tsmr'; tsmr.Frame === Frame")).toBe('true');
    expect(await value("const row: Row = { a: 1 }; import { EOL } from 'node:os'; EOL.length + row.a")).toBe('2');
  });

  test('completes and has hover docs', async () => {
    expect(await complete('mapred')).toContain('mapreduce');
    expect(await complete('Frame.from({ a: [1] }).')).toContain('toObjects');
    expect(await call('ask', 'complete', "'😀'; keyv")).toMatchObject({ cursor_start: 5, cursor_end: 9 });
    expect((await call('ask', 'inspect', 'keyval(1, 2)', 3)).data['text/plain']).toMatch(/KeyVal[\s\S]*batch of pairs/);
  });

  test('gives way to a variable of the same name, as globals do', async () => {
    expect(await value('const keys = [1], text = "t", URL = 3', '[keys[0], text.length, URL]')).toBe('[ 1, 1, 3 ]');
  });
});

describe('cells', () => {
  test('send input, result and count in their own messages', async () => {
    const { messages, reply, text } = await run('console.log("hi"); 6 * 7');
    expect(messages.map(({ type }) => type)).toEqual(['status', 'execute_input', 'stream', 'execute_result', 'status']);
    expect([text, messages[3].execution_count]).toEqual(['42', reply.execution_count]);
    expect((await run('')).reply).toMatchObject({ status: 'ok', execution_count: reply.execution_count + 1 });
    expect(await value('let quiet = 1; quiet = 2')).toBeUndefined();
  });

  test('can be run twice, and with another type', async () => {
    const cell = 'const a = 1; class K { v = a } function f() { return new K().v } enum E { X = 2 } let u;';
    expect(await value(cell, 'u = 5', cell, '[f(), E.X, u]')).toBe('[ 1, 2, undefined ]');
    expect(await value('const a = "text"', 'a.toUpperCase()')).toBe("'TEXT'");
  });

  test('share every form of declaration', async () => {
    const cell = `const { p, q: [r = 3, ...rest] } = { p: hoisted(), q: [undefined, 4] };
      function hoisted() { return 1 }
      var [, i] = [0, 2], { k: j, ...others } = { k: 7, l: 8 };`;
    expect(await value(cell, '({ p, r, rest, i, j, others })')).toBe(
      '{ p: 1, r: 3, rest: [ 4 ], i: 2, j: 7, others: { l: 8 } }',
    );
  });

  test("give functions the variables' current values", async () => {
    expect(await value('let z = 1; const get = () => z', 'z = 2', 'get()')).toBe('2');
    expect(await value('const z = 3', 'get()')).toBe('3');
  });

  test('refuse a variable before its declaration, in a task too', async () => {
    const job = 'await mapreduce(Frame.from({ a: [1] }), () => keyval(late))';
    expect((await run(`${job}; const late = 1`)).error).toContain('uses `late`, which has no value yet');
    expect((await run('const peek = () => soon; peek(); const soon = 1')).error).toContain('before initialization');
    expect(await value('const soon = 2, late = 3', `[peek(), peek.name, ...(await fromDfs(${job})).values]`)).toBe(
      "[ 2, 'peek', 3 ]",
    );
    expect(await value('var runs: number = (runs ?? 0) + 1; runs')).toBe('1');
  });

  test('await in any form', async () => {
    expect(await value('await (Promise.resolve(1)) + await [Promise.resolve(2)][0]')).toBe('3');
    expect(await value('let sum = 0; for await (const n of [1, Promise.resolve(2)]) sum += n; sum')).toBe('3');
    expect(await value('let e; try { await Promise.reject(4) } catch (x) { e = x } e')).toBe('4');
  });

  test("have today's JavaScript", async () => {
    expect(await value('Object.groupBy([3, 1, 2].toSorted(), (n) => n % 2)[1]')).toBe('[ 1, 3 ]');
    expect(await value('new Set([1]).union(new Set([2])).values().map((n) => 2 * n).toArray()')).toBe('[ 2, 4 ]');
    expect(await value("Temporal.PlainDate.from('2024-02-29').dayOfWeek")).toBe('4');
    const open = 'let closed = false; using file = { [Symbol.dispose]: () => void (closed = true) }; closed';
    expect([await value(open), await value('closed')]).toEqual(['false', 'true']);
  });

  test('lose nothing of a burst of output', async () => {
    const { printed, messages } = await run('for (let i = 0; i < 50000; i++) console.log(i)');
    expect(printed).toBe(Array.from({ length: 50000 }, (_, i) => `${i}\n`).join(''));
    expect(messages.length).toBeLessThan(1000);
    expect((await run('for (let i = 0; i < 1500; i++) display(i)')).ofType('display_data')).toHaveLength(1500);
  });
});

describe('imports', () => {
  test('run and complete in the next cell', async () => {
    expect(await value("import { mean } from 'simple-statistics'", 'mean([1, 2])')).toBe('1.5');
    expect(await complete('mea')).toContain('mean');
    expect(await value("import path, { sep as s } from 'path'", 'path.sep === s')).toBe('true');
  });

  test('load a local package that is only an ES module, into tasks too', async () => {
    write('node_modules/only/package.json', '{ "type": "module", "exports": { "import": "./index.js" } }');
    write('node_modules/only/index.js', 'const k = await 2; export const twice = (x) => k * x; export default 9;');
    expect(await value("import nine, { twice } from 'only'", 'twice(nine)')).toBe('18');
    const job = 'await mapreduce(Frame.from({ a: [1] }), () => keyval("k", twice(4)))';
    expect(await value(`(await fromDfs(${job})).pairs()`)).toBe("[ [ 'k', 8 ] ]");
  });

  test('load a TypeScript file, and again once it is edited', async () => {
    expect((await run("import { size } from './helper'")).error).toContain('Cannot find module');
    write('helper.ts', "import { keyval } from 'tsmr'; export const size = (): number => keyval([1]).length;");
    expect(await value("import { size } from './helper'; size()")).toBe('1');
    write('helper.ts', 'export const size = (): string => "ab";');
    utimesSync(join(folder, 'helper.ts'), 1, 1);
    expect(await value("import { size } from './helper'; size().length")).toBe('2');
  });
});

describe('errors', () => {
  test('of type point at their place, and nothing runs', async () => {
    const { error, reply, printed } = await run('console.log(1);\nconst n: number = "one";');
    expect([reply.status, reply.ename, printed]).toEqual(['error', 'TypeScriptError', '']);
    expect(error).toContain(`In[${reply.execution_count}]:2:7\n    2 | const n: number = "one";\n              ^`);
  });

  test.each([
    ['Frame.from({ a: [1] }).corr()', 'correlationMatrix(frame)'],
    ['Frame.from({ a: [1] }).a', "col('name')"],
    ['Column.from([1]).values', 'toArray()'],
    ['Column.from([1]) > 0', 'gt(10)'],
    ["readFrame('a.csv').head()", 'put `await`'],
    ['fromDfs(toDfs([1]))', 'put `await`'],
    ["readFrame('a.csv', { sep: ';' })", 'inputFormat: csv('],
    ["readCSV('a.csv')", 'readFrame(path)'],
    ["mapreduce({ input: 'a.csv' })", 'by position'],
    ["mapreduce('a.csv', null, (_, values) => values.mean())", 'Column.from(values)'],
    ['for (const row of Frame.from({ a: [1] })) row', 'toObjects()'],
  ])('of habit say what to type instead: %s', async (code, hint) => {
    expect((await run(code)).error).toContain(hint);
  });

  test.each(["await readFrame('absent.csv')", "readFrame('absent.csv')", "const gone = await readFrame('absent.csv')"])(
    'of a promise point at the line that waited: %s',
    async (code) => {
      const { error } = await run(`1;\n${code}`);
      expect(error).toContain(`2 | ${code}`);
      expect(error).not.toContain('compiled-cell');
    },
  );

  test('point at the cell and line, and keep what was declared before', async () => {
    const { reply: first } = await run('interface Gone {}\n\nfunction fail() {\n  throw new RangeError("far");\n}');
    const { error, reply } = await run('const before = 1;\nfail();\nconst after = 2;');
    expect(reply).toMatchObject({ status: 'error', ename: 'RangeError', evalue: 'far' });
    expect(error).toContain(`In[${first.execution_count}]:4:9, in fail\n    4 |   throw new RangeError("far");`);
    expect(error).toContain(`In[${reply.execution_count}]:2:1`);
    expect(error).not.toContain('/');
    expect(await value('before')).toBe('1');
    expect((await run('after')).error).toContain("Cannot find name 'after'");
  });

  test('abort the cells that are waiting, and no later ones', async () => {
    expect(await call('queue', '1', 'throw 1', '2', '3')).toEqual(['ok', 'error', 'aborted', 'aborted']);
    expect(await value('4')).toBe('4');
  });

  test('that nothing awaits are printed, and the kernel lives', async () => {
    const { printed } = await run(
      'void Promise.reject(new Error("stray")); await new Promise((r) => setTimeout(r, 20))',
    );
    expect(printed).toContain('stray');
  });
});

describe('an interrupt stops, and keeps the variables of,', () => {
  test.each([
    ['an endless loop', 'console.log("go"); while (true) {}'],
    ['a loop after an await', 'await new Promise((r) => setTimeout(r)); console.log("go"); while (true) {}'],
    ['a loop of awaits', 'console.log("go"); while (true) await 0'],
    ['a loop that catches', 'console.log("go"); for (;;) try { await new Promise((r) => setTimeout(r, 5)) } catch {}'],
    ['a wait', 'process.on("SIGINT", () => {}); console.log("go"); await new Promise(() => {})'],
    ['a loop in a timer', 'await new Promise(() => setTimeout(() => { console.log("go"); while (true) {} }))'],
    ['a loop in a helper', 'await (async () => { await toDfs([1]); console.log("go"); while (true) {} })()'],
    ['a loop in a for await', 'for await (const n of [1]) { console.log("go"); while (n) {} }'],
    ['an endless map', 'await mapreduce(Frame.from({ a: [1] }), () => { console.log("go"); while (true) {} })'],
  ])('%s', async (name, code) => {
    const { reply } = await run(`const kept = '${name}'; ${code}`, 'go');
    expect(reply).toMatchObject({ status: 'error', ename: 'Interrupted' });
    expect(await value('kept')).toBe(`'${name}'`);
  });

  test('a job, whose output never appears and leaves nothing behind', async () => {
    const map = '() => { console.log("go"); while (true) {} }';
    await run(`await mapreduce(Frame.from({ a: [1] }), ${map}, null, { output: 'stopped/out' })`, 'go');
    const left = () =>
      readdirSync(join(folder, '..'), { recursive: true }).filter((path) => /_temporary|stopped\/./.test(path));
    await expect.poll(left, { timeout: 20_000 }).toEqual([]);
    expect(await value('(await fromDfs(await mapreduce(Frame.from({ a: [1] }), () => keyval(1, 2)))).length')).toBe(
      '1',
    );
  });

  test('a cell, which then does not run on', async () => {
    await run(
      'let ticks = 0; console.log("go"); for (;;) { await new Promise((r) => setTimeout(r, 5)); ticks++ }',
      'go',
    );
    expect(await value('const seen = ticks; await new Promise((r) => setTimeout(r, 50)); ticks - seen')).toBe('0');
  });
});
