import type { Command } from 'commander';
import { TsmrError } from '../common/errors';
import { printable } from '../common/printable';
import { fileOperations } from '../storage/dfs/dfs';
import { splitUri } from '../storage/paths';
import type { BlockReport, DfsReport, FileReport } from '../storage/simulated/report-types';
import { BAD_USAGE, refuse, takeRawArguments } from './fs-shell/hadoop-line';
import { printJson, printLine } from './output';

const FLAGS: Readonly<Record<string, string>> = {
  '-files': 'list every file',
  '-blocks': 'and its blocks',
  '-locations': 'and the node and file of each replica',
  '-repair': 'first mend bad replicas and delete stray ones, in the whole store',
  '--json': 'print the report as JSON, for programs',
};

function help(): string {
  const flags = Object.entries(FLAGS).map(([flag, meaning]) => `  ${flag.padEnd(12)}${meaning}`);
  const about = 'Reads and checks every replica. Exits with 1 if any data is lost.';
  return [`Usage: tsmr fsck [<path>] [${Object.keys(FLAGS).join('] [')}]`, '', about, '', ...flags].join('\n');
}

const shown = (path: string): string => printable(splitUri(path)?.path ?? path);
const goodReplicas = (block: BlockReport): number => block.replicas.filter(({ state }) => state === 'good').length;
const isCorrupt = (block: BlockReport): boolean => block.replicas.some(({ state }) => state === 'corrupt');

function problem(block: BlockReport, file: FileReport, name: string): string[] {
  if (block.health === 'lost') return [`${isCorrupt(block) ? 'CORRUPT' : 'MISSING'} block ${name}`];
  if (block.health === 'healthy') return [];
  const corrupt = block.replicas.filter(({ state }) => state === 'corrupt').length;
  const found = `${goodReplicas(block)} live replica(s)${corrupt ? ` and ${corrupt} corrupt` : ''}`;
  return [`Under replicated ${name}. Target Replicas is ${file.replication} but found ${found}.`];
}

function fileLines(file: FileReport, pool: string, flags: readonly string[]): string[] {
  const problems = file.blocks.flatMap((block) => problem(block, file, `${pool}:${block.name}`));
  const problemLines = problems.map((text) => `${shown(file.path)}: ${text}`);
  if (flags.length === 0) return problemLines;
  const blockLines = file.blocks.map((block, index) => {
    const places = block.replicas.map(({ node, state, file }) => `DataNode ${node} (${state}) ${printable(file)}`);
    const locations = flags.includes('-locations') ? ` [${places.join(', ')}]` : '';
    return `${index}. ${pool}:${block.name}_1001 len=${block.size} Live_repl=${goodReplicas(block)}${locations}`;
  });
  const head = `${shown(file.path)} ${file.size} bytes, replicated: replication=${file.replication}, ${file.blocks.length} block(s):`;
  const showsBlocks = flags.some((flag) => flag !== '-files');
  return [problems.length > 0 ? head : `${head}  OK`, ...problemLines, ...(showsBlocks ? [...blockLines, ''] : [])];
}

function summaryLines({ path, health, nodes, folders, files }: DfsReport): string[] {
  const blocks = files.flatMap((file) => file.blocks);
  const lost = blocks.filter((block) => block.health === 'lost');
  const verdict = health === 'lost' ? 'CORRUPT' : 'HEALTHY';
  const figures = {
    'Number of data-nodes': nodes.filter(({ state }) => state === 'running').length,
    'Total dirs': folders,
    'Total size': `${files.reduce((total, file) => total + file.size, 0)} B`,
    'Total files': files.length,
    'Total blocks (validated)': blocks.length,
    'Under-replicated blocks': blocks.filter((block) => block.health === 'under-replicated').length,
    'Missing blocks': lost.filter((block) => !isCorrupt(block)).length,
    'Corrupt blocks': lost.filter(isCorrupt).length,
    'Corrupt replicas': blocks.flatMap((block) => block.replicas).filter(({ state }) => state === 'corrupt').length,
  };
  const table = Object.entries(figures).map(([name, value]) => ` ${name}:\t${value}`);
  return [`Status: ${verdict}`, ...table, '', `The filesystem under path '${shown(path)}' is ${verdict}`];
}

async function run(args: string[]): Promise<void> {
  const [path = '/', extra] = args.filter((arg) => !arg.startsWith('-'));
  const wrong = args.find((arg) => arg.startsWith('-') && !Object.hasOwn(FLAGS, arg));
  if (wrong) return refuse(`fsck: Illegal option ${wrong}\n${help()}`, BAD_USAGE);
  if (extra) return refuse(`fsck: can only operate on one path at a time '${extra}'`, BAD_USAGE);
  try {
    const report = await fileOperations.fsck(path, { repair: args.includes('-repair') });
    const detail = args.filter((arg) => ['-files', '-blocks', '-locations'].includes(arg));
    if (args.includes('--json')) printJson(report);
    else
      printLine(
        [...report.files.flatMap((file) => fileLines(file, report.pool, detail)), '', ...summaryLines(report)]
          .join('\n')
          .trimStart(),
      );
    process.exitCode = report.health === 'lost' ? 1 : 0;
  } catch (error) {
    if (!(error instanceof TsmrError)) throw error;
    // Hadoop's fsck, too, exits with 0 for a path that is not there.
    if (error.code === 'NOT_FOUND') printLine(`Path '${printable(path)}' does not exist`);
    else refuse(`fsck: ${error.message}`, BAD_USAGE);
  }
}

export function define(command: Command): void {
  takeRawArguments(command, help, run);
}
