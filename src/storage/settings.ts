import { threadId } from 'node:worker_threads';
import { chooseFileSystem, chosenFileSystem, type FileSystemChoice, type WebHdfsChoice, webHdfsChoice } from './choice';
import { tsmrHome } from './home';
import { resolveLocal } from './paths';
import { serveNameNode } from './simulated/channel';
import { type Simulated, simulated } from './simulated/options';

/** The thread that started the job, which answers for the NameNode. */
interface JobOrigin {
  readonly process: number;
  readonly thread: number;
  readonly home: string;
}

/** Plain data, which the engine hands to every task. */
export interface StorageSettings {
  readonly fileSystem: Simulated | WebHdfsChoice;
  readonly origin: JobOrigin;
}

let givenOrigin: JobOrigin | undefined;

function checkedChoice(choice: FileSystemChoice): Simulated | WebHdfsChoice {
  if (typeof choice === 'object' && choice !== null && 'kind' in choice && choice.kind === 'simulated') {
    const { kind: _, ...options } = choice;
    const { folder, nodes } = simulated(options);
    return {
      ...choice,
      folder: folder && resolveLocal(folder),
      nodes: typeof nodes === 'object' ? nodes.map(resolveLocal) : nodes,
    };
  }
  return webHdfsChoice(choice as WebHdfsChoice | string, 'fileSystem');
}

export function jobOrigin(): JobOrigin {
  return givenOrigin ?? { process: process.pid, thread: threadId, home: tsmrHome() };
}

export function storageSettings(): StorageSettings {
  if (!givenOrigin) serveNameNode();
  return { fileSystem: chosenFileSystem(), origin: jobOrigin() };
}

/** Takes the user's choice of file system or, in a task, what `storageSettings` returned. */
export function configureStorage(settings: { fileSystem?: FileSystemChoice; origin?: JobOrigin }): void {
  const { fileSystem, origin } = settings;
  if ('fileSystem' in settings) chooseFileSystem(fileSystem === undefined ? undefined : checkedChoice(fileSystem));
  if (!origin) return;
  // A task in another process opens the store for itself.
  if (origin.process !== process.pid) givenOrigin = { ...origin, process: process.pid, thread: threadId };
  else if (origin.thread !== threadId) givenOrigin = origin;
}
