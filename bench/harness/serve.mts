import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { NodeContender, Workload } from './workload.mts';

const REPLIES = 3;

/** Runs one Node contender: a line on standard input asks for a run, and the reply goes to descriptor 3. */
export async function serve(workload: Workload): Promise<void> {
  const { full, caseName, contender, input } = JSON.parse(process.argv[2]);
  const chosen = workload.cases(full).find(({ name }) => name === caseName);
  const run = await ({ ...chosen?.tsmr, ...chosen?.peers }[contender] as NodeContender<unknown>)(input);
  for await (const request of createInterface({ input: process.stdin })) {
    const start = performance.now();
    const result = await run();
    const ms = performance.now() - start;
    const answer = request !== 'answer' ? undefined : typeof result === 'function' ? await result() : result;
    writeFileSync(REPLIES, `${JSON.stringify({ ms, answer })}\n`);
  }
  await run.close?.();
}
