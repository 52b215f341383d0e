import type { Command } from 'commander';
import type { GenerateOptions } from '../../data-gen/generate-logs';
import { interruptSignal } from './exit';
import { parseNumber } from './flag-values';

export function addGeneratorFlags(command: Command): Command {
  return command
    .option('-o, --output <folder>', 'a new folder for the logs: local, hdfs:/// or webhdfs://')
    .option('--overwrite', 'replace the output if it exists')
    .option('--devices <count>', 'how many devices', parseNumber)
    .option('--rows <count>', 'time steps for each device', parseNumber)
    .option('--signals <count>', 'signal columns', parseNumber)
    .option('--seed <number>', 'the same seed gives the same bytes (default: 1)', parseNumber)
    .option('--workers <count>', 'worker threads (default: one per core)', parseNumber);
}

export function generatorOptions(flags: GenerateOptions): Omit<GenerateOptions, 'scenario'> {
  const { output, overwrite, devices, rows, signals, seed, workers } = flags;
  return { output, overwrite, devices, rows, signals, seed, workers, signal: interruptSignal() };
}
