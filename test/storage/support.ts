import { execFile } from 'node:child_process';
import { createCipheriv } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dfs } from 'tsmr';
import { configureStorage, fileSystemOf } from '#dist/src/storage/registry';
import { simulated } from '#dist/src/storage/simulated/options';
import { projectRoot, scratchFolder } from '../support/files';

/** The same bytes for the same seed, with no pattern that would hide a misplaced one. */
export const noise = (size, seed = 0) =>
  createCipheriv('aes-128-ctr', Buffer.from(String(seed).padEnd(16)), Buffer.alloc(16)).update(Buffer.alloc(size));

export async function writeBytes(path, bytes, options?) {
  const writer = await fileSystemOf(path).create(path, options);
  await writer.write(Buffer.from(bytes));
  await writer.close();
}

export async function readBytes(path) {
  const fileSystem = fileSystemOf(path);
  const reader = await fileSystem.open(path);
  try {
    const bytes = Buffer.alloc((await fileSystem.status(path)).size + 1);
    return bytes.subarray(0, await reader.read(bytes, 0));
  } finally {
    await reader.close();
  }
}

export const readText = async (path) => String(await readBytes(path));

/** Points `hdfs:///`, and the commands that tests start, at a new empty store. Returns its `TSMR_HOME`. */
export function freshStore(options = {}) {
  process.env.TSMR_HOME = scratchFolder();
  configureStorage({ fileSystem: simulated(options) });
  return process.env.TSMR_HOME;
}

/** Every file on the DataNodes of the default store. */
export function replicaFiles(home = process.env.TSMR_HOME) {
  return readdirSync(join(home, 'hdfs/datanodes'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export function flipByte(file, position) {
  const bytes = readFileSync(file);
  bytes[position % bytes.length] ^= 1;
  writeFileSync(file, bytes);
}

/** Node's arguments to run `main(tsmr, data)` in a process of its own. `main` can use nothing else from its file. */
export const scriptArguments = (main, data = null) => [
  '-e',
  `(${main})(require(${JSON.stringify(projectRoot)}), ${JSON.stringify(data)})`,
];

/** Resolves to the output of such a process, and rejects if it fails. */
export const runScript = async (main, data?) =>
  (await promisify(execFile)(process.execPath, scriptArguments(main, data))).stdout;

/** Replica files that no file in `hdfs:///` accounts for. */
export async function strayReplicas() {
  const { files } = await dfs.report();
  const wanted = new Set(
    files.flatMap((file) => file.blocks.flatMap((block) => block.replicas.map((each) => each.file))),
  );
  return replicaFiles().filter((file) => !wanted.has(file));
}
