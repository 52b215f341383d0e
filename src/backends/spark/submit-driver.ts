import { delimiter, dirname, join, resolve } from 'node:path';
import { MAX_ATTEMPTS } from '../backend';
import { type ClusterOptions, propertyFlags } from '../remote/cluster-options';
import { Launched } from '../remote/launch';

export interface SparkSettings extends Required<Omit<ClusterOptions, 'sharedDisk'>> {
  readonly master: string;
  readonly isLocal: boolean;
  readonly command: string;
}

/** Starts driver.py, which connects to `socketPath`. */
export function submitDriver(settings: SparkSettings, socketPath: string, onLine: (line: string) => void): Launched {
  const { master, isLocal, command, archives } = settings;
  const properties = {
    // Results pass through the driver one by one, so its limit on their total protects nothing.
    'spark.driver.maxResultSize': 0,
    'spark.ui.showConsoleProgress': false,
    ...settings.properties,
  };
  const args = [
    // Unless told to, a local master never tries a lost task again.
    ...['--master', master.replace(/^local\[(\d+|\*)]$/, `local[$1,${MAX_ATTEMPTS}]`)],
    ...['--deploy-mode', 'client', '--name', 'tsmr', ...propertyFlags('--conf', properties)],
    ...(archives.length > 0 ? ['--archives', archives.join()] : []),
    ...[join(__dirname, 'driver.py'), socketPath],
  ];
  const env = {
    // The `spark-submit` of a virtual environment finds Spark only through the Python beside it.
    PATH: [...(dirname(command) === '.' ? [] : [resolve(dirname(command))]), process.env.PATH].join(delimiter),
    PYTHONDONTWRITEBYTECODE: '1',
    ...(isLocal && { SPARK_LOCAL_IP: process.env.SPARK_LOCAL_IP ?? '127.0.0.1' }),
  };
  const advice = 'Install Spark (`pip install pyspark`, and Java), or give spark() the path of `command`.';
  return new Launched(command, args, { env, advice, onLine });
}
