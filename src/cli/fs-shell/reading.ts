import { type Chunks, chunksOf, unzippedChunksOf } from '../../storage/dfs/bytes';
import { notAFile } from '../../storage/errors';
import type { DfsStatus } from '../../storage/hadoop-file-system';
import type { ShellCommand } from './shell';

const KILOBYTE = 1024;

function printing(read: (file: DfsStatus) => Chunks): ShellCommand['run'] {
  return (shell, args) =>
    shell.each(args, async (file) => {
      for await (const chunk of read(file)) await shell.printBytes(chunk);
    });
}

export const readingCommands: Record<string, ShellCommand> = {
  cat: { usage: '<src> ...', summary: 'Print files', count: [1], run: printing(chunksOf) },
  text: { usage: '<src> ...', summary: 'Print files, with gzip undone', count: [1], run: printing(unzippedChunksOf) },
  head: {
    usage: '<file>',
    summary: 'Print the first kilobyte',
    count: [1, 1],
    run: printing((file) => chunksOf(file, 0, KILOBYTE)),
  },
  tail: {
    usage: '<file>',
    summary: 'Print the last kilobyte',
    count: [1, 1],
    run: printing((file) => chunksOf(file, Math.max(0, file.size - KILOBYTE))),
  },
  checksum: {
    usage: '<src> ...',
    summary: "Print Hadoop's checksum of each file",
    count: [1],
    run: (shell, args) =>
      shell.each(args, async ({ path, isFolder }, fileSystem) => {
        if (isFolder) throw notAFile(path);
        const { algorithm, hex } = await fileSystem.checksum(path);
        shell.print(shell.show(path), algorithm, hex);
      }),
  },
};
