import { spawn } from 'node:child_process';
import { fromDfs, hadoop, keyval, mapreduce } from 'tsmr';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readText, scriptArguments } from '../storage/support';
import { backendSuite } from './conformance';
import {
  cluster,
  descendantsOf,
  failureOf,
  hadoopOptions,
  isRunning,
  listeningAddresses,
  putFiles,
  shippedNode,
} from './support';

backendSuite('Hadoop', hadoop(hadoopOptions));

describe('Hadoop', () => {
  it('passes properties and an archive with Node, tries a lost task again, and listens on loopback alone', async () => {
    const node = shippedNode(`SHIPPED=yes exec '${process.execPath}' "$@"`);
    const backend = hadoop({ ...hadoopOptions, ...node, properties: { 'plant.name': 'north side' } });

    const addresses = new Set();
    let sawMaster = false;
    const watch = setInterval(() => {
      const processes = cluster.daemons.flatMap((pid) => [{ pid, command: '' }, ...descendantsOf(pid)]);
      sawMaster ||= processes.some(({ command }) => command.includes('MRAppMaster'));
      for (const address of listeningAddresses(processes)) addresses.add(address);
    }, 1000);
    onTestFinished(() => clearInterval(watch));

    const dieOnce = () => {
      if (process.env.mapreduce_task_attempt_id.endsWith('_0')) process.exit(1);
      return keyval(process.env.plant_name, process.env.SHIPPED);
    };
    const out = await mapreduce(await putFiles({ 'a.txt': 'x\n' }), dieOnce, null, { backend });
    expect((await fromDfs(out)).pairs()).toEqual([['north side', 'yes']]);
    expect(out.summary.tasks).toMatchObject([{ phase: 'map', attempt: 2, succeeded: true }]);
    expect([sawMaster, ...addresses]).toEqual([true, '127.0.0.1']);
  });

  it('kills the job when the process that submitted it dies', async () => {
    const folder = await putFiles({ 'a.txt': 'x\n' });
    const main = ({ mapreduce, hadoop, dfs }, { folder, options }) => {
      const spin = async () => {
        await dfs.write(`${folder}/pid`, String(process.pid));
        for (;;);
      };
      mapreduce(`${folder}/a.txt`, spin, null, { backend: hadoop(options) });
    };
    const script = spawn(process.execPath, scriptArguments(main, { folder, options: hadoopOptions }), {
      stdio: 'inherit',
    });
    const waiting = { timeout: 280_000, interval: 200 };
    const pid = await vi.waitFor(() => readText(`${folder}/pid`), waiting).finally(() => script.kill('SIGKILL'));
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false), waiting);
  });

  it('says how to ship Node when a worker has none', async () => {
    const backend = hadoop({ ...hadoopOptions, node: 'no-such-node', properties: { 'mapreduce.map.maxattempts': 2 } });
    const error = await failureOf(mapreduce(await putFiles({ 'a.txt': 'x\n' }), null, null, { backend }));
    expect(error.code).toBe('CLUSTER');
    expect(error.message).toMatch(/Install Node on every worker.*yarn logs -applicationId application_.*no-such-node/s);
  });

  it("passes on YARN's refusal of a job", async () => {
    const backend = hadoop({ ...hadoopOptions, properties: { 'mapreduce.job.queuename': 'nowhere' } });
    const error = await failureOf(mapreduce(await putFiles({ 'a.txt': 'x\n' }), null, null, { backend }));
    expect(error.code).toBe('CLUSTER');
    expect(error.message).toContain('unknown queue: nowhere');
  });
});
