import { contents } from '../../storage/dfs/entries';
import { partsOf } from '../../storage/paths';
import type { Shell, ShellCommand } from './shell';

/** Columns two spaces apart. The first is always aligned left. */
function printTable(shell: Shell, rows: string[][], alignRight: boolean): void {
  const widths = rows[0]?.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => {
      if (alignRight && column > 0) return cell.padStart(widths[column]);
      return column === row.length - 1 ? cell : cell.padEnd(widths[column]);
    });
    shell.print(cells.join('  '));
  }
}

async function diskUsage(shell: Shell, args: string[]): Promise<void> {
  const rows = shell.has('-v') ? [['SIZE', 'DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS', 'FULL_PATH_NAME']] : [];
  await shell.each(args.length > 0 ? args : ['.'], async (top, fileSystem) => {
    for (const { path, isFolder, size, replication } of shell.has('-s') ? [top] : await contents(top)) {
      const summary = isFolder
        ? await fileSystem.summary(path)
        : { bytes: size, bytesWithReplicas: size * replication };
      rows.push([shell.size(summary.bytes), shell.size(summary.bytesWithReplicas), shell.show(path)]);
    }
  });
  printTable(shell, rows, false);
}

async function diskFree(shell: Shell, args: string[]): Promise<void> {
  const rows = [['Filesystem', 'Size', 'Used', 'Available', 'Use%']];
  await shell.each(args.length > 0 ? args : ['/'], async ({ path }, fileSystem) => {
    const { capacity, used, remaining } = await fileSystem.capacity();
    const sizes = [capacity, used, remaining].map((bytes) => shell.size(bytes));
    const origin = partsOf(path).origin.replace(/\/\/$/, '///');
    rows.push([origin, ...sizes, `${Math.round((100 * used) / (capacity || 1))}%`]);
  });
  printTable(shell, rows, true);
}

async function count(shell: Shell, args: string[]): Promise<void> {
  const print = (cells: string[]): void =>
    shell.print(cells.map((cell, column) => cell.padStart([12, 12, 18, 0][column])).join(' '));
  if (shell.has('-v')) print(['DIR_COUNT', 'FILE_COUNT', 'CONTENT_SIZE', 'PATHNAME']);
  await shell.each(args, async ({ path }, fileSystem) => {
    const { folders, files, bytes } = await fileSystem.summary(path);
    print([...[folders, files, bytes].map((amount) => shell.size(amount)), shell.show(path)]);
  });
}

export const usageCommands: Record<string, ShellCommand> = {
  du: {
    usage: '[-s] [-h] [-v] [<path> ...]',
    summary: 'Show sizes, without and with replicas',
    count: [0],
    run: diskUsage,
  },
  df: { usage: '[-h] [<path> ...]', summary: 'Show capacity and free space', count: [0], run: diskFree },
  count: { usage: '[-h] [-v] <path> ...', summary: 'Count folders, files and bytes', count: [1], run: count },
};
