import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type OnLoadResult, type Plugin, transform } from 'esbuild';
import { TsmrError } from '../../common/errors';
import type { JobSpec } from '../../job/spec';
import { localDisk } from '../../storage/local/local-disk';

const KERNEL_LOADER = require.resolve('../../simd/loader');
const MODULE_TABLE = require.resolve('../../job/closure/modules');
const PACKAGE = /^(.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+))[\\/]/;

interface Bundle {
  readonly path: string;
  readonly modules: ReadonlySet<string>;
}

const latest = new Map<string, Bundle>();
const literal = JSON.stringify;

function hasNativeCode(packageFolder: string): boolean {
  const manifest = join(packageFolder, 'package.json');
  const { napi, binary, optionalDependencies = {} } = existsSync(manifest) ? require(manifest) : {};
  const hasBuilds = Object.keys(optionalDependencies).some((name) => name.includes('linux'));
  return Boolean(napi || binary) || hasBuilds || existsSync(join(packageFolder, 'binding.gyp'));
}

async function loadFile(path: string): Promise<OnLoadResult | undefined> {
  const [, folder, name] = PACKAGE.exec(path) ?? [];
  if (folder && hasNativeCode(folder)) {
    // A binary cannot be bundled. It is looked for where the sender has it, and then by name through NODE_PATH.
    const found = `require('node:fs').existsSync(${literal(path)}) ? ${literal(path)} : ${literal(name)}`;
    return { contents: `module.exports = require('node:module').createRequire(${literal(path)})(${found});` };
  }
  const source = readFileSync(path, 'utf8');
  if (!/__dirname|__filename|import\.meta\.url/.test(source)) return undefined;
  // A module keeps its own path, so that it finds its data files on a worker that has them.
  const own = { __dirname: dirname(path), __filename: path, 'import.meta.url': pathToFileURL(path).href };
  const define = Object.fromEntries(Object.entries(own).map(([key, value]) => [key, literal(value)]));
  return { contents: (await transform(source, { define })).code };
}

/** Stands in for `node:fs` in the kernels' loader. */
function kernelFiles(): string {
  const folder = dirname(KERNEL_LOADER);
  const names = readdirSync(folder).filter((name) => name.endsWith('.wasm'));
  const table = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'base64')]));
  return `exports.readFileSync = (path) => Buffer.from(${literal(table)}[path.split(/[\\\\/]/).at(-1)], 'base64');`;
}

const selfContained: Plugin = {
  name: 'self-contained',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:fs$/ }, ({ importer }) =>
      importer === KERNEL_LOADER ? { path: 'kernels', namespace: 'kernels' } : undefined,
    );
    onLoad({ filter: /^/, namespace: 'kernels' }, () => ({ contents: kernelFiles() }));
    onLoad({ filter: /\.[cm]?js$/ }, ({ path }) => loadFile(path));
  },
};

async function makeBundle(entry: string, modules: ReadonlySet<string>): Promise<Bundle> {
  const table = [...modules].map((path) => `${literal(path)}: () => require(${literal(path)})`);
  const contents = `require(${literal(MODULE_TABLE)}).supplyModules({${table.join()}}); require(${literal(entry)});`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: __dirname },
    bundle: true,
    platform: 'node',
    write: false,
    logLevel: 'silent',
    plugins: [selfContained],
  }).catch((cause: Error) => {
    const reason = cause.message.split('\n').slice(1, 4).join('\n');
    throw new TsmrError('CANNOT_SHIP', `A package that the job uses cannot be bundled for the cluster:\n${reason}`, {
      cause,
    });
  });
  const bytes = outputFiles[0].contents;
  const version = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  const path = join(await localDisk.temporaryFolder(), `tsmr-task-${version}.cjs`);
  writeFileSync(path, bytes);
  return { path, modules };
}

function modulesOf({ program, readers, output }: JobSpec): string[] {
  const formats = [...readers, ...(output ? [output.format] : [])];
  const ofFormats = formats.flatMap((packed) => ('shipment' in packed ? packed.shipment.imports : []));
  return [program.module, ...(program.imports ?? []), ...ofFormats];
}

/**
 * The path of one script that holds `entry`, the task runner, the kernels and the packages that the job uses.
 * It keeps the modules of earlier jobs, so that a notebook soon stops needing new ones.
 */
export async function bundleFor(entry: string, spec: JobSpec): Promise<string> {
  const needed = modulesOf(spec);
  let bundle = latest.get(entry);
  if (!bundle || !needed.every((module) => bundle?.modules.has(module)) || !existsSync(bundle.path)) {
    bundle = await makeBundle(entry, new Set([...(bundle?.modules ?? []), ...needed]));
    latest.set(entry, bundle);
  }
  return bundle.path;
}
