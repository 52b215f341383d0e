// The script that tsmr_executor.py keeps running on a Spark executor. It takes one task after another.
import '../../common/node-version';
import { deserialize, serialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { type BytesRecord, readRecords, writeRecord } from '../remote/records';
import type { TaskId } from '../remote/remote-job';
import { RemoteTask, takeStandardOutput } from '../remote/remote-task';

// Spark stops a task by killing its Python. A thread notices that even while users' code never yields.
const ORPHAN_WATCH = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 100)`;

/** A task's input ends with a record without a key. */
async function* taskInput(records: AsyncIterator<BytesRecord, void>): AsyncGenerator<BytesRecord, void> {
  for (;;) {
    const { done, value } = await records.next();
    if (done) throw new Error("Spark ended the task's input early.");
    if (value.key.length === 0) return;
    yield value;
  }
}

async function serve(): Promise<void> {
  process.env.TSMR_HOME = process.cwd();
  const output = takeStandardOutput();
  const records = readRecords(process.stdin);
  for await (const { key, value } of records) {
    const id: TaskId = JSON.parse(key.toString());
    const task = new RemoteTask(deserialize(value), id);
    if (id.phase === 'reduce') await task.reduce(taskInput(records));
    else
      for await (const split of taskInput(records))
        await task.map(deserialize(split.value), { routeTo: Number, output });
    await writeRecord(output, Buffer.alloc(0), serialize(task.takeReport()));
  }
  process.exit();
}

new Worker(ORPHAN_WATCH, { eval: true, stdout: true, stderr: true }).unref();
void serve();
