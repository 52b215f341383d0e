import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { pythonEnvironment } from '#dist/src/common/python';
import { KERNEL_METADATA } from '#dist/src/notebook/kernelspec';
import { cachePath } from '../../scripts/cache.mts';
import { commandPath } from '../support/command';
import { scratchFolder } from '../support/files';

/** `CHROMIUM`, or the one on the path, or else Playwright's own. */
const chromiumPath = () =>
  process.env.CHROMIUM || spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout?.trim() || undefined;

const SETTINGS = {
  'apputils-extension/notification': { fetchNews: 'false', checkForUpdates: false },
  // By default it gives up after a second, which a busy machine may need.
  'completer-extension/manager': { providerTimeout: 30_000 },
  // Every cell is then in the page, also when it is out of view.
  'notebook-extension/tracker': { windowingMode: 'none' },
};

/** JupyterLab as `tsmr lab` starts it, under a base URL, in a browser that can reach nothing else. */
export async function startLab() {
  const [folder, state] = [scratchFolder(), scratchFolder()];
  for (const [plugin, settings] of Object.entries(SETTINGS)) {
    const path = join(state, 'lab/user-settings/@jupyterlab', `${plugin}.jupyterlab-settings`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(settings));
  }
  const { bin } = pythonEnvironment(cachePath('python', 'jupyterlab'), ['jupyterlab']);
  const env = {
    ...process.env,
    PATH: bin + delimiter + process.env.PATH,
    JUPYTER_CONFIG_DIR: state,
    JUPYTER_DATA_DIR: state,
  };
  const flags = ['--no-browser', '--allow-root', '--ip=127.0.0.1', '--port=0', '--ServerApp.base_url=/team/'];
  const offline = ['--LabApp.expose_app_in_browser=True', '--LabApp.extension_manager=readonly'];
  const server = spawn(process.execPath, [commandPath, 'lab', folder, ...flags, ...offline], { env });
  const url = await new Promise((resolve, reject) => {
    const log = [];
    createInterface(server.stderr).on('line', (line) => {
      log.push(line);
      const found = /http:\/\/127\.0\.0\.1:[1-9]\S+/.exec(line);
      if (found) resolve(new URL(found[0]));
    });
    server.on('exit', () => reject(new Error(log.join('\n'))));
  });
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  const page = await browser.newPage({ viewport: { width: 1100, height: 1000 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(60_000);
  const strayRequests = [];
  await page.route(
    ({ origin }) => origin !== url.origin,
    (route) => strayRequests.push(route.request().url()) && route.abort(),
  );

  const command = (id, args = {}) =>
    page.evaluate(([id, args]) => void window.jupyterapp.commands.execute(id, args), [id, args]);

  async function load(name) {
    await page.goto(`${url.origin}${url.pathname}/tree/${name}${url.search}&reset`);
    await page.waitForFunction(
      () => window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle',
    );
    await page.evaluate(() => window.jupyterapp.shell.collapseLeft());
  }

  /** Opens a new notebook, whose cells have not run. */
  async function open(name, sources) {
    const blank = { cell_type: 'code', metadata: {}, outputs: [], execution_count: null };
    const cells = sources.map((source, at) => ({ ...blank, id: `cell-${at}`, source }));
    const notebook = { cells, metadata: { kernelspec: KERNEL_METADATA }, nbformat: 4, nbformat_minor: 5 };
    writeFileSync(join(folder, name), JSON.stringify(notebook));
    await load(name);
  }

  return {
    page,
    folder,
    strayRequests,
    command,
    load,
    open,
    cell: (at) => page.locator('.jp-CodeCell').nth(at),
    screenshot: (name) => page.screenshot({ path: cachePath('screenshots', `${name}.png`) }),
    async stop() {
      await browser.close();
      server.kill();
      await once(server, 'exit');
    },
  };
}
