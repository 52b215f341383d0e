import { TsmrError } from '../../common/errors';
import { chosenFileSystem } from '../../storage/choice';
import { baseName, isWithin, parentPath, splitUri } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import type { Backend } from '../backend';
import { localBackend } from '../local/local-backend';
import { realHdfsOf } from './remote-job';

const ANY_HDFS = 'webhdfs://NAMENODE:9870';
const OR_SHARE = 'If the workers do see this disk, pass `sharedDisk: true` to the backend.';

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The real HDFS that one of the paths is on, or else the configured one. */
export function realHdfsFor(paths: readonly string[]): string | undefined {
  const chosen = chosenFileSystem();
  return paths.map(realHdfsOf).find((origin) => origin !== null) ?? ('url' in chosen ? chosen.url : undefined);
}

/** One file, or the folder that holds all the files, unless that is a root. */
function thingToCopy(paths: readonly string[]): string {
  let holder = paths[0];
  for (const path of paths)
    while (!isWithin(path, holder) && parentPath(holder) !== holder) holder = parentPath(holder);
  return parentPath(holder) === holder ? paths[0] : holder;
}

async function outOfReach(cluster: string, path: string, hdfs: string): Promise<TsmrError> {
  const isSimulated = splitUri(path) !== null;
  const problem = `${cluster}'s workers cannot reach ${path}, which is ${isSimulated ? 'in the simulated HDFS ' : ''}on this machine.`;
  const name = baseName(path);
  const copy = `${hdfs}/tmp/${name}`;
  if (!(await fileSystemOf(path).status(path))) {
    return new TsmrError('BAD_ARGUMENT', `${problem} Name a path on the cluster, such as ${copy}. ${OR_SHARE}`);
  }
  const commands = [
    ...(isSimulated ? [['-get', path, `./${name}`]] : []),
    ['-put', isSimulated ? `./${name}` : path, copy],
  ].map((words) => `  tsmr fs ${words.map(shellWord).join(' ')}\n`);
  return new TsmrError('BAD_ARGUMENT', `${problem} Copy it with\n${commands.join('')}and use ${copy}. ${OR_SHARE}`);
}

/** What follows from where a cluster's workers can read and write. */
export function reachOf(cluster: string, sharedDisk: boolean): Pick<Backend, 'temporaryHome' | 'checkReach'> {
  return {
    temporaryHome(inputPaths) {
      const hdfs = realHdfsFor(inputPaths);
      if (hdfs) return `${hdfs}/`;
      if (sharedDisk) return localBackend.temporaryHome(inputPaths);
      const advice = `Call configure({ fileSystem: '${ANY_HDFS}' }), or name an \`output\` on the cluster.`;
      throw new TsmrError('BAD_ARGUMENT', `${cluster}'s workers have nowhere to write. ${advice} ${OR_SHARE}`);
    },
    async checkReach(paths) {
      const unreachable = sharedDisk ? [] : paths.filter((path) => !realHdfsOf(path));
      if (unreachable.length > 0)
        throw await outOfReach(cluster, thingToCopy(unreachable), realHdfsFor(paths) ?? ANY_HDFS);
    },
  };
}
