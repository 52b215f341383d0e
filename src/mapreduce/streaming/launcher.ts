import { mkdtempSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { TaskContext } from '../../job/logic';
import { splitUri } from '../../storage/paths';
import { type Launch, Pipe } from './pipe';
import type { StreamingArgs } from './spec';

/** What Hadoop tells a program about its task. */
function taskEnvironment(
  { jobId }: StreamingArgs,
  { task, file, range }: TaskContext,
  isMap: boolean,
): NodeJS.ProcessEnv {
  const taskId = `${jobId}_${isMap ? 'm' : 'r'}_${String(task).padStart(6, '0')}`;
  const input = file && {
    mapreduce_map_input_file: splitUri(file) ? file : `file:${file}`,
    mapreduce_map_input_start: String(range.start),
    mapreduce_map_input_length: String(range.end - range.start),
  };
  return {
    mapreduce_job_id: `job_${jobId}`,
    mapreduce_task_id: `task_${taskId}`,
    mapreduce_task_attempt_id: `attempt_${taskId}_0`,
    mapreduce_task_ismap: String(isMap),
    mapreduce_task_partition: String(task),
    ...input,
    // The names of Hadoop 1, which many scripts still read.
    ...(input && {
      map_input_file: input.mapreduce_map_input_file,
      map_input_start: input.mapreduce_map_input_start,
      map_input_length: input.mapreduce_map_input_length,
    }),
  };
}

/** Starts the programs of one task, and stops those that are left when it ends. */
export class Launcher {
  private readonly pipes: Pipe[] = [];
  private folder: string | undefined;
  private isMap = false;

  constructor(
    private readonly args: StreamingArgs,
    private readonly context: TaskContext,
  ) {}

  start(role: Launch['role'], [program, ...rest]: readonly string[]): Pipe {
    this.folder ??= this.makeTaskFolder();
    this.isMap ||= role === 'mapper';
    const inFolder = resolve(this.folder ?? '.', program);
    const isShipped = statSync(inFolder, { throwIfNoEntry: false })?.isFile();
    const environment = { ...this.args.environment, ...taskEnvironment(this.args, this.context, this.isMap) };
    const command = [isShipped && !program.includes('/') ? `./${program}` : program, ...rest];
    const pipe = new Pipe({ role, command, folder: this.folder, environment }, this.args, this.context);
    this.pipes.push(pipe);
    return pipe;
  }

  stopAll(): void {
    for (const pipe of this.pipes) pipe.stop();
  }

  /** Beside the shipped files, so that it is removed with them. */
  private makeTaskFolder(): string | undefined {
    const { filesFolder } = this.args;
    if (filesFolder === null) return undefined;
    const folder = mkdtempSync(join(dirname(filesFolder), 'task-'));
    for (const name of readdirSync(filesFolder)) symlinkSync(join(filesFolder, name), join(folder, name));
    return folder;
  }
}
