import { TsmrError } from '../../common/errors';
import { checkInteger } from '../../common/options';
import { resolveLocal, resolvePath } from '../paths';
import { fileSystemOf } from '../registry';
import type { AskNameNode } from '../simulated/channel';
import type { DataNodeReport, DfsReport } from '../simulated/report-types';
import { ROOT } from '../simulated/roots';
import { lasting, SimulatedHdfs } from '../simulated/simulated-hdfs';
import { type DfsPath, resolveDfsPath } from './entries';

function nameNodeOf(path: string = resolvePath(ROOT)): AskNameNode {
  const fileSystem = fileSystemOf(path);
  if (fileSystem instanceof SimulatedHdfs) return fileSystem.ask;
  throw new TsmrError(
    'BAD_ARGUMENT',
    `${path} is not in the simulated HDFS. On a cluster, use \`hdfs fsck\` or \`hdfs dfsadmin\`.`,
  );
}

export async function report(userPath: DfsPath, verify: boolean, repair: boolean): Promise<DfsReport> {
  const path = lasting(await resolveDfsPath(userPath));
  if (repair) await nameNodeOf(path)('repairAll');
  return nameNodeOf(path)('report', path, verify);
}

export async function listNodes(): Promise<DataNodeReport[]> {
  return nameNodeOf()('nodes');
}

export async function setNodeRunning(id: number, running: boolean): Promise<void> {
  checkInteger('id', id ?? Number.NaN, 1);
  await nameNodeOf()('setNodeRunning', id, running);
}

export async function addNode(folder?: string): Promise<number> {
  return nameNodeOf()('addNode', folder === undefined ? undefined : resolveLocal(folder));
}
