import type { Command } from 'commander';
import { type GenerateOptions, generateLogs } from '../../data-gen/generate-logs';
import { printable } from '../common/printable';
import { formatDuration } from '../common/units';
import { Frame } from '../frame/frame';
import { findCorrelations } from '../signals/correlate/find-correlations';
import { addGeneratorFlags, generatorOptions } from './generator-flags';
import { addJsonFlag, type OutputFlags, printFrame, printJson, printLine } from './output';

async function timed<Result>(work: Promise<Result>, done: (result: Result) => string): Promise<Result> {
  const start = performance.now();
  const result = await work;
  process.stderr.write(`${printable(done(result))} in ${formatDuration(performance.now() - start)}.\n`);
  return result;
}

async function run(flags: GenerateOptions & OutputFlags): Promise<void> {
  const options = generatorOptions(flags);
  const { output, truth } = await timed(
    generateLogs(options),
    ({ files }) => `Wrote the logs of ${files.length} devices, all noise but for one signal of one device,`,
  );
  const found = await timed(
    findCorrelations(output, { by: 'device', workers: options.workers, signal: options.signal }),
    () => 'Searched every pair of signals in every device',
  );
  const findings = found.toObjects();
  const sides = findings.map(({ a, b }) => (a === truth.reference ? [b, a] : [a, b]));
  const matches = findings[0]?.group === truth.device && String(sides[0]) === String([truth.signal, truth.reference]);
  if (!matches) process.exitCode = 1;
  if (flags.json) return printJson({ truth, findings, matches });

  const rounded = (r: number): number => Number(r.toFixed(3));
  const rows = [
    {
      '': 'planted',
      device: truth.device,
      signal: truth.signal,
      follows: truth.reference,
      r: rounded(truth.r),
      verdict: '',
    },
    ...findings.map(({ group, r, significant }, row) => ({
      '': 'found',
      device: group,
      signal: sides[row][0],
      follows: sides[row][1],
      r: rounded(r),
      verdict: significant ? 'significant' : 'may be chance',
    })),
  ];
  printLine();
  await printFrame(Frame.from(rows));
  printLine(matches ? '\nThe search found the hidden sinus.' : '\nThe search did not put the hidden sinus first.');
}

export function define(command: Command): void {
  addJsonFlag(addGeneratorFlags(command)).action(run);
}
