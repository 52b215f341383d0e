import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { configure, cor, dfs, findCorrelations, fromDfs, generateLogs, keyval, mapreduce, simulated } from 'tsmr';
import { cachePath } from '../../scripts/cache.mts';
import { cachedInput } from '../harness/inputs.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

interface Stored {
  readonly folder: string;
  readonly store: string;
}

const useStore = (folder: string): unknown => configure({ fileSystem: simulated({ folder }) });

const articleLogs = (): Promise<string> =>
  cachedInput('eedigi-20x200000', (output) =>
    generateLogs({ output, overwrite: true, scenario: 'eedigi', devices: 20, rows: 200_000 }),
  );

async function storedLogs(): Promise<Stored> {
  const folder = await articleLogs();
  const store = await cachedInput('eedigi-20x200000-hdfs', (draft) => {
    useStore(draft);
    return dfs.put(folder, '/logs');
  });
  return { folder, store };
}

async function byHand(input: string): Promise<unknown> {
  const out = await mapreduce(
    input,
    (_, log) => keyval(log.col('id'), log.select('y', 'v')),
    (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
  );
  return (await fromDfs(out)).pairs();
}

async function oneCall(input: string): Promise<unknown> {
  return (await findCorrelations(input, { by: 'id', columns: ['y', 'v'], threshold: 0.75 })).col('r').toArray();
}

function jobCase(name: string, job: (input: string) => Promise<unknown>): Case<Stored> {
  const overHdfs = ({ store }: Stored): Run => {
    useStore(store);
    return () => job('hdfs:///logs');
  };
  return {
    name,
    runs: 9,
    prepare: storedLogs,
    tsmr: { 'hdfs:///': overHdfs },
    peers: {
      'local disk':
        ({ folder }) =>
        () =>
          job(folder),
    },
  };
}

interface Copy {
  readonly folder: string;
  readonly command: string;
}

/** Each run copies to a new folder. The copies are summed off the clock, and deleted at the end. */
function copying(copy: (input: Copy, to: string) => unknown): (input: Copy) => Run {
  return (input) => {
    const all = mkdtempSync(cachePath('bench', 'copies-'));
    const run = (): (() => number[]) => {
      const to = mkdtempSync(join(all, 'run-'));
      copy(input, to);
      return () => {
        const names = readdirSync(to, { recursive: true, encoding: 'utf8' }).filter((name) => /blk_|\.csv$/.test(name));
        return names.map((name) => crc32(readFileSync(join(to, name)))).sort();
      };
    };
    return Object.assign(run, { close: async () => rmSync(all, { recursive: true }) });
  };
}

const putCase: Case<Copy> = {
  name: '597 MB in 20 files copied in, with one replica',
  runs: 3,
  prepare: async () => ({
    folder: await articleLogs(),
    command: join(import.meta.dirname, '../../dist/src/cli/main.js'),
  }),
  tsmr: {
    '`tsmr fs -put`': copying(({ folder, command }, to) => {
      const env = { ...process.env, TSMR_HOME: to };
      execFileSync(process.execPath, [command, 'fs', '-D', 'dfs.replication=1', '-put', folder, '/logs'], { env });
    }),
  },
  peers: {
    'local disk': copying(({ folder }, to) =>
      execFileSync('sh', ['-c', 'cp "$0"/*.csv "$1" && sync "$1"/* "$1"', folder, to]),
    ),
  },
};

function listingCase(count: number): Case<Stored> {
  const names = Array.from({ length: count }, (_, index) => `device-${index}.csv`);
  const fillFolder = (folder: string): void => {
    for (const name of names) writeFileSync(join(folder, name), '');
  };
  const fillStore = (folder: string): Promise<unknown> => {
    useStore(folder);
    return Promise.all(names.map((name) => dfs.write(`/many/${name}`, '')));
  };
  const listStore = ({ store }: Stored): Run => {
    useStore(store);
    return async () => (await dfs.ls('/many')).filter(({ isFolder }) => !isFolder).length;
  };
  const listFolder =
    ({ folder }: Stored): Run =>
    () =>
      readdirSync(folder).filter((name) => statSync(join(folder, name)).isFile()).length;
  return {
    name: `${count.toLocaleString('en')} files listed`,
    prepare: async () => ({
      folder: await cachedInput(`empty-${count}`, fillFolder),
      store: await cachedInput(`empty-${count}-hdfs`, fillStore),
    }),
    tsmr: { '`dfs.ls`': listStore },
    peers: { 'local disk': listFolder },
  };
}

export const workload: Workload = {
  about:
    'What the simulated HDFS costs beside the local disk: the same job on both, with every byte checked against its ' +
    'checksum; `-put` beside `cp` and `sync`; and a listing beside `readdir` and `stat`.',
  cases: () => [
    jobCase('`findCorrelations` on 597 MB', oneCall),
    jobCase('map and reduce on 597 MB', byHand),
    putCase,
    ...[1000, 10_000, 100_000].map(listingCase),
  ],
};
