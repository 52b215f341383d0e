import { TsmrError } from '../../common/errors';
import { printable } from '../../common/printable';
import { isRelative, matchStored, resolveDfsPath } from '../../storage/dfs/entries';
import { PathError } from '../../storage/errors';
import type { CreateOptions, DfsStatus, HadoopFileSystem } from '../../storage/hadoop-file-system';
import { isWithin, parentPath, resolveLocal, splitUri } from '../../storage/paths';
import { hadoopFileSystemOf } from '../../storage/registry';

export interface ShellCommand {
  /** What follows the command's name. The flags in square brackets are the ones that it accepts. */
  readonly usage: string;
  readonly summary: string;
  /** The least and the most arguments after the flags. */
  readonly count: readonly [number, number?];
  run(shell: Shell, args: string[]): Promise<void>;
}

/** From `-D` options. */
export interface ShellSettings {
  readonly layout: CreateOptions;
  readonly trashMinutes?: number;
}

export type EntryStep = (entry: DfsStatus, fileSystem: HadoopFileSystem) => Promise<unknown> | unknown;

const LINES_PER_WRITE = 1000;

/** One run of one command: its flags, its output, and its way of showing paths as they were typed. */
export class Shell {
  private lines: string[] = [];
  /** The paths that were typed, latest first, each with what it resolved to. */
  private readonly typed: { readonly text: string; readonly path: string }[] = [];

  constructor(
    private readonly name: string,
    private readonly flags: ReadonlySet<string>,
    readonly settings: ShellSettings,
  ) {}

  has(...flags: string[]): boolean {
    return flags.some((flag) => this.flags.has(flag));
  }

  /** Cells are separated by tabs. */
  print(...cells: string[]): void {
    if (this.lines.push(`${cells.map(printable).join('\t')}\n`) >= LINES_PER_WRITE) this.flush();
  }

  flush(): void {
    process.stdout.write(this.lines.splice(0).join(''));
  }

  /** Resolves once `bytes` may be reused. */
  printBytes(bytes: Uint8Array): Promise<void> {
    return new Promise((resolve) => process.stdout.write(bytes, () => resolve()));
  }

  remember(text: string, path: string): string {
    this.typed.unshift({ text, path });
    return path;
  }

  async resolve(text: string): Promise<string> {
    return this.remember(text, await resolveDfsPath(text));
  }

  resolveLocal(text: string): string {
    return this.remember(text, resolveLocal(text));
  }

  /** With a scheme only if it was typed with one, and relative if it was typed so. */
  show(path: string): string {
    const { text, path: resolved } = this.typed.find((each) => isWithin(path, each.path)) ??
      this.typed[0] ?? { text: '', path };
    const uri = splitUri(path);
    if (path === resolved && (!uri || isRelative(text))) return text;
    if (!uri || (!isRelative(text) && !text.startsWith('/'))) return path;
    if (!isRelative(text) || text.includes('..')) return uri.path;
    const home = text
      .split('/')
      .reduce((folder, name) => (name === '' || name === '.' ? folder : parentPath(folder)), resolved);
    return path !== home && isWithin(path, home) ? path.slice(home.length + 1) : uri.path;
  }

  /** As in Hadoop, a path that fails is reported, and the command goes on with the next. */
  async attempt(step: () => Promise<unknown> | unknown): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof TsmrError)) throw error;
      const message = error instanceof PathError ? `\`${this.show(error.path)}': ${error.reason}` : error.message;
      this.flush();
      process.stderr.write(`${this.name}: ${printable(message)}\n`);
      process.exitCode = 1;
    }
  }

  async match(text: string): Promise<DfsStatus[]> {
    await this.resolve(text);
    return matchStored(text);
  }

  async eachOf(entries: readonly DfsStatus[], step: EntryStep): Promise<void> {
    for (const entry of entries) await this.attempt(() => step(entry, hadoopFileSystemOf(entry.path)));
  }

  /** Runs `step` on every match of every argument. */
  async each(args: readonly string[], step: EntryStep): Promise<void> {
    for (const text of args) await this.attempt(async () => this.eachOf(await this.match(text), step));
  }

  /** A size in bytes or, with `-h`, as `1.5 M`. */
  size(bytes: number): string {
    let power = 0;
    while (this.has('-h') && Number((bytes / 1024 ** power).toFixed(1)) >= 1024) power++;
    if (power === 0) return String(bytes);
    const amount = bytes / 1024 ** power;
    return `${Number.isInteger(amount) ? amount : amount.toFixed(1)} ${' KMGTPE'[power]}`;
  }
}
