import { type Command, InvalidArgumentError } from 'commander';
import { formatBytes } from '../common/units';
import { Frame } from '../frame/frame';
import { fileOperations } from '../storage/dfs/dfs';
import { addJsonFlag, type OutputFlags, printFrame, printJson, printNotes } from './output';

/** Takes `2`, and also the `dn2` or `datanode-2` that someone may guess. */
function parseNode(text: string): number {
  const digits = /^[a-z_-]*?(\d+)$/i.exec(text)?.[1];
  if (!digits || text.startsWith('-')) throw new InvalidArgumentError('It must be an id from `tsmr datanode list`.');
  return Number(digits);
}

async function printNodes(flags: OutputFlags): Promise<void> {
  const nodes = await fileOperations.listNodes();
  if (flags.json) return printJson(nodes);
  const rows = nodes.map(({ id, state, blocks, used, remaining, folder }) => ({
    id,
    state,
    blocks,
    used: formatBytes(used),
    free: formatBytes(remaining),
    folder,
  }));
  await printFrame(Frame.from(rows));
}

async function printOutcome(flags: OutputFlags): Promise<void> {
  await printNodes(flags);
  const { files } = await fileOperations.report();
  const notes = { lost: 'cannot be read', 'under-replicated': 'have fewer replicas than they ask for' };
  for (const [health, words] of Object.entries(notes)) {
    const count = files.filter((file) => file.health === health).length;
    if (count > 0) printNotes([`${count} of ${files.length} files ${words}. \`tsmr fsck /\` names them.`]);
  }
}

export function define(command: Command): void {
  const add = (usage: string, summary: string): Command => addJsonFlag(command.command(usage).description(summary));
  add('list', 'Show each node, its state and what it holds').action(printNodes);
  add('stop', 'Simulate the loss of a node, and copy its blocks to the others')
    .argument('<id>', 'the node', parseNode)
    .action((id: number, flags: OutputFlags) => fileOperations.stopNode(id).then(() => printOutcome(flags)));
  add('start', 'Bring a node back, and its blocks up to date')
    .argument('<id>', 'the node', parseNode)
    .action((id: number, flags: OutputFlags) => fileOperations.startNode(id).then(() => printOutcome(flags)));
  add('add', 'Add a node, and give it the replicas that are lacking')
    .argument('[folder]', 'where it keeps its blocks, such as on another disk')
    .action((folder: string | undefined, flags: OutputFlags) =>
      fileOperations.addNode(folder).then(() => printOutcome(flags)),
    );
}
