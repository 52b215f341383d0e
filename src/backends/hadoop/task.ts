// The mapper and the reducer that Hadoop Streaming starts, once for each attempt at a task.
import '../../common/node-version';
import { createReadStream, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import type { Phase } from '../../job/events';
import { writeFile } from '../../storage/dfs/bytes';
import { joinPath } from '../../storage/paths';
import { readRecords } from '../remote/records';
import type { RemoteJob } from '../remote/remote-job';
import { RemoteTask, takeStandardOutput } from '../remote/remote-task';
import { JOB_FILE, type JobFile, REPORT_EXTENSION, SPLITS_FILE } from './hand-over';

const REPORT_INTERVAL_MS = 2000;
const HASH_BASE = 31;

/** `BinaryPartitioner` takes four bytes as the digits of a number in base 31 that starts with 1, modulo `reducers`. */
function routeTo(partition: number, reducers: number): number {
  const number = (partition + reducers - (HASH_BASE ** 4 % reducers)) % reducers;
  return [3, 2, 1, 0].reduce((route, place) => 256 * route + (Math.floor(number / HASH_BASE ** place) % HASH_BASE), 0);
}

async function runAttempt(phase: Phase): Promise<void> {
  process.env.TSMR_HOME = process.cwd();
  const output = takeStandardOutput();
  const { mapreduce_task_partition: number, mapreduce_task_attempt_id: attemptId = '' } = process.env;
  const id = { phase, task: Number(number), attempt: Number(attemptId.split('_').at(-1)) + 1 };
  const { job: packed, mailbox, splitOffsets }: JobFile = deserialize(readFileSync(JOB_FILE));
  const job: RemoteJob = deserialize(packed);
  const task = new RemoteTask(job, id);

  let sent = 0;
  let sending = Promise.resolve();
  const report = (bytes: Uint8Array): Promise<void> => {
    const name = `${attemptId}-${String(sent++).padStart(8, '0')}${REPORT_EXTENSION}`;
    sending = sending.then(() => writeFile(joinPath(mailbox, name), [bytes]));
    return sending;
  };
  const timer = setInterval(() => task.hasNews && report(serialize(task.takeNews())), REPORT_INTERVAL_MS);

  if (phase === 'reduce') {
    await task.reduce(readRecords(process.stdin));
  } else {
    await process.stdin.toArray();
    const range = { start: splitOffsets[id.task], end: splitOffsets[id.task + 1] - 1 };
    const split = deserialize(await buffer(createReadStream(SPLITS_FILE, range)));
    await task.map(split, { routeTo: (partition) => routeTo(partition, job.spec.reducers), output });
  }
  clearInterval(timer);
  await report(serialize(task.takeReport()));
  // Users' code may have left timers running.
  process.exit();
}

void runAttempt(process.argv[2] as Phase);
