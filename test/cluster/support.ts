import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { inject } from 'vitest';
import { writeBytes } from '../storage/support';
import { writeFiles } from '../support/files';

export const cluster = inject('hadoop');
export const sparkOptions = inject('spark');
export const hadoopOptions = { command: cluster.command, streamingJar: cluster.streamingJar };

// As on macOS. Files are shipped from there.
process.env.TSMR_HOME += '/Application Support';

/** The `archives` and `node` of a backend whose Node is this shell script. */
export function shippedNode(script) {
  const folder = writeFiles({ 'bin/node': `#!/bin/sh\n${script}\n` });
  chmodSync(`${folder}/bin/node`, 0o755);
  execFileSync('tar', ['-czf', 'node.tgz', 'bin'], { cwd: folder });
  return { archives: [`${folder}/node.tgz#runtime`], node: 'runtime/bin/node' };
}

/** A path on the real HDFS that nothing has used. */
export const newPath = () => `${cluster.webHdfs}/test/${randomUUID()}`;

/** Writes `{ name: content }` into a new folder on the real HDFS and returns the folder. */
export async function putFiles(files) {
  const folder = newPath();
  for (const [name, content] of Object.entries(files)) await writeBytes(`${folder}/${name}`, content);
  return folder;
}

/** Never rejects: `{ status, stdout, stderr }`. */
export const runProgram = (program, args, options = {}) =>
  new Promise((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }));
  });

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );

/** The processes that descend from `root`, as `{ pid, command }`. */
export function descendantsOf(root) {
  const lines = execFileSync('ps', ['-ww', '-eo', 'pid=,ppid=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  const all = [...lines.matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
  const below = (pid) => all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(root);
}

/** The addresses on which these processes listen, without their ports. */
export function listeningAddresses(processes) {
  const lines = execFileSync('ss', ['-Hltunp'], { encoding: 'utf8' }).split('\n');
  const theirs = lines.filter((line) => processes.some(({ pid }) => line.includes(`pid=${pid},`)));
  return [...new Set(theirs.map((line) => line.split(/\s+/)[4].replace(/^\[(?:::ffff:)?|\]?:\d+$/g, '')))];
}

export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}
