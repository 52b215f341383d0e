import { type Command, Option } from 'commander';
import { type GenerateOptions, generateLogs } from '../../data-gen/generate-logs';
import { SCENARIOS } from '../../data-gen/scenarios';
import type { FleetTruth, ScenarioName, ScenarioTruths } from '../../data-gen/truth';
import { printable } from '../common/printable';
import { counted, formatDuration, SECOND_MS } from '../common/units';
import { formatTime } from '../frame/cell-text';
import { addGeneratorFlags, generatorOptions } from './generator-flags';
import { addJsonFlag, type OutputFlags, printJson, printLine } from './output';

function fleetLines({ pairs, groups, periods, failure }: FleetTruth): string[] {
  const lagged = pairs.filter(({ lag }) => lag > 0).length;
  return [
    `Planted: ${pairs.length} pairs (${lagged} with a lag), ${groups.length} groups and ${periods.length} periods. --json lists them.`,
    `Failure: in ${failure.device}, ${failure.b} stops following ${failure.a} at ${formatTime(Number(failure.at))}.`,
  ];
}

function truthLines(truth: ScenarioTruths[ScenarioName]): string[] {
  if (truth.scenario === 'fleet') return fleetLines(truth);
  const { device, signal, reference, period } = truth;
  const r = truth.scenario === 'eedigi' ? truth.correlations[0].r : truth.r;
  const sinus = `a sinus with a period of ${formatDuration(SECOND_MS * period)}`;
  return [`Planted: ${signal} of ${device} follows ${reference}, ${sinus}, with an expected r of ${r.toFixed(3)}.`];
}

async function run(folder: string | undefined, flags: GenerateOptions & OutputFlags, command: Command): Promise<void> {
  if ((folder === undefined) === (flags.output === undefined)) command.error('error: name one output folder');
  const logs = await generateLogs({
    ...generatorOptions(flags),
    output: folder ?? flags.output,
    scenario: flags.scenario,
  });
  if (flags.json) return printJson(logs);
  const { output, files, truth } = logs;
  printLine(`Wrote ${counted(files.length, 'file')} to ${printable(output)}`);
  for (const line of truthLines(truth)) printLine(line);
}

export function define(command: Command): void {
  const scenario = new Option('--scenario <name>', 'what to plant')
    .choices(Object.keys(SCENARIOS))
    .default('hidden-sinus');
  command.argument('[folder]', 'the same as --output').addOption(scenario);
  addJsonFlag(addGeneratorFlags(command)).action(run);
}
