import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { TsmrError } from '../../common/errors';
import { lineBlocks } from '../../formats/line-blocks';
import { copyEntry } from '../../storage/dfs/copy';
import { matchAnywhere } from '../../storage/dfs/entries';
import { localDisk } from '../../storage/local/local-disk';
import { baseName, resolvePath } from '../../storage/paths';
import type { Dataset } from '../dataset';
import type { JobOptions } from '../job-options';
import { storeJob } from '../submit';
import { streamingProgram } from './logic';
import { Properties } from './properties';

/** A Hadoop Streaming job, as its command line gives it. */
export interface StreamingJob {
  readonly inputs: readonly string[];
  readonly output: string;
  readonly mapper?: string;
  readonly combiner?: string;
  readonly reducer?: string;
  /** Each is a path, or `path#name`. */
  readonly files: readonly string[];
  readonly environment: ReadonlyMap<string, string>;
  readonly properties: ReadonlyMap<string, string>;
}

/** A missing one of `files`, which Hadoop tells apart from a missing input. */
export class MissingFile extends TsmrError {}

const MOST_PROGRAMS = 2048;

/** Words are cut at spaces and quotes, as Hadoop does it. `null` is the identity. */
function commandOf(text: string | undefined): string[] | null {
  if (text === undefined || /^org\.apache\.hadoop\.mapred\.lib\.Identity(?:Mapper|Reducer)$/.test(text)) return null;
  const words = Array.from(
    text.matchAll(/"([^"]*)"|'([^']*)'|([^\s"']+)/g),
    (match) => match[1] ?? match[2] ?? match[3],
  );
  if (!words[0] || text === 'aggregate' || text.startsWith('org.apache.')) {
    throw new TsmrError('BAD_ARGUMENT', `'${text}' is not a command. Java classes are not supported.`);
  }
  return words;
}

/** Files are copied, so that they can be made executable and a task cannot change the user's own. */
async function ship(files: readonly string[], folder: string): Promise<void> {
  for (const file of files) {
    const [, path, name] = /^(.*?)(?:#([^#/]+))?$/s.exec(file) as RegExpExecArray;
    const sources = await matchAnywhere(resolvePath(path)).catch((error) => {
      throw error.code === 'NOT_FOUND' ? new MissingFile(error.code, `Cannot ship ${file}. ${error.message}`) : error;
    });
    for (const source of sources) {
      const target = join(folder, name ?? baseName(source.path));
      if (await localDisk.status(target)) {
        throw new TsmrError('BAD_ARGUMENT', `Two files to ship are named ${baseName(target)}. Rename one: path#name.`);
      }
      await copyEntry(source, target, { preserve: true });
      chmodSync(target, 0o700);
    }
  }
}

function stopPrograms(running: Int32Array): void {
  for (const pid of running.filter(Boolean)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}

export async function runStreaming(job: StreamingJob, options: JobOptions): Promise<Dataset> {
  const properties = new Properties(job.properties);
  const spec = properties.spec();
  const commands = {
    mapper: commandOf(job.mapper),
    combiner: commandOf(job.combiner),
    reducer: commandOf(job.reducer),
  };
  const running = new Int32Array(new SharedArrayBuffer(4 * MOST_PROGRAMS));
  const scratch = await localDisk.temporaryFolder();
  try {
    const filesFolder = join(scratch, 'files');
    await ship(job.files, filesFolder);
    const program = streamingProgram({
      ...spec,
      ...commands,
      environment: { ...process.env, ...spec.environment, ...Object.fromEntries(job.environment) },
      jobId: `${Date.now()}_0001`,
      filesFolder: job.files.length > 0 ? filesFolder : null,
      running,
    });
    return await storeJob({
      name: 'streaming',
      sources: [job.inputs],
      program,
      reduces: spec.reducers > 0,
      options: {
        ...options,
        backend: 'local',
        reducers: spec.reducers || undefined,
        inputFormat: lineBlocks({ afterOffset: properties.afterOffset() }),
        output: job.output,
        outputFormat: lineBlocks(),
      },
    });
  } finally {
    stopPrograms(running);
    await localDisk.remove(scratch);
  }
}
