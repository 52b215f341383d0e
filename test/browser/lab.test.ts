// Real JupyterLab in Chromium. The screenshots go to .cache/screenshots; notebook.png there is the README's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startLab } from './lab';

const { page, folder, strayRequests, command, load, open, cell, screenshot, stop } = await startLab();
afterAll(stop);

const finished = (at) =>
  cell(at)
    .locator('.jp-InputPrompt')
    .getByText(/\[\d+\]/)
    .waitFor();

async function scrollTo(at) {
  await cell(at).evaluate((node) => node.scrollIntoView({ block: 'start' }));
  await page.waitForTimeout(300);
}

async function setTheme(shade) {
  await command('apputils:change-theme', { theme: `JupyterLab ${shade}` });
  await page.locator(`body[data-jp-theme-name="JupyterLab ${shade}"]`).waitFor({ state: 'attached' });
  await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
}

test('a job, its table and a plot that is live after saving and reloading', async () => {
  await open('devices.ipynb', [
    "const logs = await generateLogs({ output: 'hdfs:///logs', scenario: 'eedigi' });",
    `const out = await mapreduce(
  'hdfs:///logs',
  (_, log) => keyval(log.col('id'), log.select('y', 'v')),
  (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
);`,
    "const found = await findCorrelations('hdfs:///logs', { columns: ['y', 'v'], threshold: 0.5 });\nfound",
    'await plot.finding(found)',
  ]);
  await command('notebook:run-all-cells');
  await cell(3).locator('.js-plotly-plot').waitFor();
  expect(await cell(1).locator('summary').innerText()).toMatch(/^✓ mapreduce/);
  expect(await cell(2).locator('.jp-OutputArea-executeResult tbody tr').count()).toBe(2);

  await command('docmanager:save');
  await expect
    .poll(() => readFileSync(join(folder, 'devices.ipynb'), 'utf8'), { timeout: 30_000 })
    .toContain('tsmr-plot');
  await load('devices.ipynb');
  await cell(3).locator('.js-plotly-plot .scatterlayer path').first().waitFor({ state: 'attached' });
  await scrollTo(0);
  await screenshot('notebook');
  await cell(1).locator('summary').click();
  await cell(1).getByText('Map input records').waitFor();
  await screenshot('job-page');
  expect(strayRequests).toEqual([]);
});

test('completion, progress and interrupt', async () => {
  const endless = `const kept = 42;
await mapreduce(Frame.from({ v: [1] }), () => {
  status('spinning');
  while (true) {}
});`;
  await open('session.ipynb', ['', endless, 'kept']);
  await cell(0).locator('.cm-content').click();
  await page.keyboard.type('find');
  await page.keyboard.press('Tab');
  await page.locator('.jp-Completer-item', { hasText: 'findCorrelations' }).waitFor();
  await screenshot('completion');
  await page.keyboard.press('Escape');

  await cell(1).locator('.cm-content').click();
  await page.keyboard.press('Shift+Enter');
  await cell(1)
    .locator('.jp-OutputArea')
    .getByText(/map 0%.*spinning/)
    .waitFor();
  await screenshot('progress');
  await command('notebook:interrupt-kernel');
  await cell(1).getByText('The cell was stopped').waitFor();
  await page.keyboard.press('Shift+Enter');
  await finished(2);
  expect(await cell(1).locator('summary').innerText()).toMatch(/^✗ mapreduce · cancelled/);
  expect(await cell(2).locator('.jp-OutputArea-output').innerText()).toMatch(/^42/);
  await screenshot('interrupt');
});

test("users' text stays text, in both themes", async () => {
  const names = ['<img src=x onerror="window.hacked=1">', '</script><script>window.hacked=1</script>', '$5 and $6'];
  await open('text.ipynb', [
    `const names = ${JSON.stringify(names)};
Frame.from({ group: names, r: [0.91, -0.8, null], significant: [true, false, false] })`,
    'plot.line(Frame.from({ device: [...names, ...names], v: [1, 2, 3, 3, 1, 2] }), { by: "device", title: names[0] })',
    'await mapreduce(Frame.from({ v: [1] }), (_, log) => {\n  throw new Error(names[0]);\n})',
  ]);
  await command('notebook:run-all-cells');
  await finished(2);
  await cell(1).locator('.js-plotly-plot').waitFor();
  await scrollTo(0);
  await screenshot('light');
  await setTheme('Dark');
  await screenshot('dark');
  expect(await cell(0).locator('tbody td:first-child').allInnerTexts()).toEqual(names);
  expect(await page.evaluate(() => window.hacked)).toBeUndefined();
});
