import { TsmrError } from '../src/common/errors';
import { checkChoice, checkInteger, checkOptionNames } from '../src/common/options';
import { keyval } from '../src/frame/keyval';
import { checkOutput } from '../src/job/commit';
import { tasksInput } from '../src/mapreduce/planned-input';
import { collectJob } from '../src/mapreduce/submit';
import { localDisk } from '../src/storage/local/local-disk';
import { joinPath, resolvePath } from '../src/storage/paths';
import { fileSystemOf } from '../src/storage/registry';
import type { GeneratedLogs, GenerateOptions } from './generate-logs';
import type { FilePlan, Settings } from './scenario';
import { SCENARIOS } from './scenarios';
import type { ScenarioName } from './truth';
import type { WriteArgs } from './write-task';

const OPTIONS = ['output', 'overwrite', 'scenario', 'devices', 'rows', 'signals', 'seed', 'workers', 'signal'];
/** More hourly rows than this would run past the year 9999. */
const MOST = { devices: 1_000_000, rows: 50_000_000, signals: 10_000, tasks: 256 };
/** Writing a value takes as long as parsing this many bytes. */
const COST_OF_A_VALUE = 30;

function settingsOf(name: ScenarioName, options: GenerateOptions): Settings {
  const { defaults, fewestSignals } = SCENARIOS[name];
  const { devices = defaults.devices, rows = defaults.rows, signals = defaults.signals, seed = 1 } = options;
  checkInteger('devices', devices, 1, MOST.devices);
  checkInteger('rows', rows, 1, MOST.rows);
  checkInteger('seed', seed, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  if (fewestSignals !== null) checkInteger('signals', signals, fewestSignals, MOST.signals);
  else if (options.signals !== undefined) {
    throw new TsmrError('BAD_ARGUMENT', `The columns of '${name}' are fixed, so leave \`signals\` out.`);
  }
  return { devices, rows, signals, seed };
}

async function writeAll(
  files: FilePlan<unknown>[],
  args: WriteArgs,
  { workers, signal }: GenerateOptions,
): Promise<void> {
  const { devices, rows, signals } = args.settings;
  const perTask = Math.ceil(files.length / MOST.tasks);
  const batches = Array.from({ length: Math.ceil(files.length / perTask) }, (_, task) =>
    keyval(files.slice(task * perTask, (task + 1) * perTask)),
  );
  await collectJob({
    name: 'generateLogs',
    sources: [tasksInput(batches, COST_OF_A_VALUE * devices * rows * (signals + 2))],
    program: { module: require.resolve('./write-task'), name: 'writeFiles', args },
    // The tasks write through this machine's view of the file system, whatever backend is configured.
    options: { workers, signal, backend: 'local' },
  });
}

export async function generate(options: GenerateOptions): Promise<GeneratedLogs> {
  checkOptionNames('generateLogs', options, OPTIONS);
  const { scenario = 'hidden-sinus', overwrite = false } = options;
  checkChoice('scenario', scenario, Object.keys(SCENARIOS));
  checkChoice('overwrite', overwrite, [true, false]);
  const settings = settingsOf(scenario, options);
  const path = options.output === undefined ? undefined : resolvePath(options.output);
  if (path) await checkOutput({ path, overwrite }, []);

  const { truth, files } = SCENARIOS[scenario].plan(settings);
  const fileSystem = path ? fileSystemOf(path) : localDisk;
  const folder = await fileSystem.temporaryFolder({ renameTo: path });
  try {
    await writeAll(files, { scenario, settings, folder }, options);
    if (path) await fileSystem.rename(folder, path, { overwrite });
  } catch (error) {
    await fileSystem.remove(folder);
    throw error;
  }
  const output = path ?? folder;
  return { output, files: files.map(({ name }) => joinPath(output, name)), truth };
}
