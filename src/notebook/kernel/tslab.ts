// tslab's converter is not public, and that is why tslab's version is pinned. It takes no options, and its own
// TypeScript is too old for today's JavaScript, so it is handed one that is set up as this kernel needs it.
import { statSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import ts from '@typescript/typescript6';
import { TSLAB_ADDITIONS, unlisted } from './tslab-additions';

export const API_TYPES = join(__dirname, '../../index.d.ts');

const OPTIONS: ts.CompilerOptions = {
  paths: {
    tsmr: [API_TYPES],
    'simple-statistics': [join(dirname(require.resolve('simple-statistics')), '../index.d.ts')],
  },
  typeRoots: [join(require.resolve('@types/node/package.json'), '../..')],
  types: ['node'],
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  target: ts.ScriptTarget.ESNext,
  lib: ['lib.esnext.d.ts'],
  strict: false,
  checkJs: false,
};

/** The files, in memory, of the current cell and of earlier cells' declarations. */
const isNotebookFile = (path: string): boolean => ['__tslab__.ts', '__prev__.d.ts'].includes(basename(path));

const modifiedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

const userFiles = new Map<string, { time: number | undefined; notify: ts.FileWatcherCallback }>();

/**
 * Does only what tslab needs of a builder: bind the cell, and emit its declarations. TypeScript's own would make a
 * type checker for each version of the cell just to track dependencies, and emit JavaScript that is never run.
 */
const createBuilder: ts.CreateProgram<ts.BuilderProgram> = (...args) => {
  const builder = ts.createAbstractBuilder(...(args as Parameters<typeof ts.createAbstractBuilder>));
  const program = builder.getProgram();
  for (const name of program.getRootFileNames()) {
    unlisted.bindSourceFile(program.getSourceFile(name) as ts.SourceFile, program.getCompilerOptions());
  }
  builder.getAllDependencies = ({ fileName }) => [fileName];
  builder.emit = (file, write, token, _, transformers) => {
    write?.('outDir/__tslab__.js', '', false);
    return program.emit(file, write, token, true, transformers);
  };
  return builder;
};

/**
 * Nothing on disk is watched: tslab fails for good when a watched folder changes, and the folder may hold a million
 * logs. A cell's imports are resolved afresh, and the files that it imported are looked at before each use.
 */
function createWatchCompilerHost(files: string[], given: ts.CompilerOptions, system: ts.System): object {
  const options = { ...given, ...OPTIONS };
  const ignore = (): void => undefined;
  const host = ts.createWatchCompilerHost(files, options, system, createBuilder, ignore, ignore);
  const { watchFile } = host;
  host.watchDirectory = () => ({ close: ignore });
  host.watchFile = (path, notify) => {
    if (isNotebookFile(path)) return watchFile(path, notify);
    if (!path.endsWith('.d.ts')) userFiles.set(path, { time: modifiedAt(path), notify });
    return { close: () => userFiles.delete(path) };
  };
  const cache = ts.createModuleResolutionCache(system.getCurrentDirectory(), (path) => path, options);
  // Without it, each package.json is parsed again for each file of its package, at every check.
  host.getModuleResolutionCache = () => cache;
  host.resolveModuleNameLiterals = (literals, file) =>
    literals.map(({ text }) =>
      ts.resolveModuleName(text, file, options, host, file.endsWith('.d.ts') ? cache : undefined),
    );
  host.hasInvalidatedResolutions = isNotebookFile;
  return host;
}

export function noticeEdits(): void {
  for (const [path, file] of userFiles) {
    const time = modifiedAt(path);
    if (time === file.time) continue;
    file.time = time;
    file.notify(path, time === undefined ? ts.FileWatcherEventKind.Deleted : ts.FileWatcherEventKind.Changed);
  }
}

const forkPath = createRequire(require.resolve('tslab')).resolve('@tslab/typescript-for-tslab');
const exported = { ...ts, ...TSLAB_ADDITIONS, createWatchCompilerHost, __esModule: true };
require.cache[forkPath] = Object.assign(new Module(forkPath), { exports: exported, loaded: true });

export const tslab: typeof import('tslab/dist/converter') = require('tslab/dist/converter');
