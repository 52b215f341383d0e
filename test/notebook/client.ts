import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { jupyterClient, sandbox } from '../../scripts/notebooks/jupyter.mts';

/** A kernel in the empty folder `root`/work, driven by jupyter_client. */
export function startKernel(root, name = 'tsmr') {
  const place = sandbox(root);
  const child = spawn(jupyterClient().python, [join(__dirname, 'client.py'), name], {
    ...place,
    stdio: ['pipe', 'pipe', 2],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function call(...command) {
    child.stdin.write(`${JSON.stringify(command)}\n`);
    return JSON.parse((await lines.next()).value);
  }
  async function run(code, interruptOn = null) {
    const answer = await call('execute', code, interruptOn);
    const ofType = (type) => answer.messages.filter((message) => message.type === type);
    const data = ofType('execute_result')[0]?.data;
    return {
      ...answer,
      ofType,
      html: data?.['text/html'],
      text: data?.['text/plain'],
      printed: ofType('stream')
        .map(({ text }) => text)
        .join(''),
      error: stripVTControlCharacters(ofType('error')[0]?.traceback.join('\n') ?? ''),
    };
  }
  /** The plain text of the last cell's value. Throws if a cell fails. */
  async function value(...cells) {
    let result = null;
    for (const cell of cells) {
      result = await run(cell);
      if (result.error) throw new Error(result.error);
    }
    return result.text;
  }
  async function stop() {
    child.stdin.end();
    await once(child, 'exit');
  }
  return { folder: place.cwd, call, run, value, stop };
}
