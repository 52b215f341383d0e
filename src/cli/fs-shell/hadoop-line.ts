import type { Command } from 'commander';
import { printableLines } from '../../common/printable';
import { configureStorage } from '../../storage/registry';

/** Hadoop's -1, for a command line that makes no sense. */
export const BAD_USAGE = 255;

export class UsageError extends Error {}

/** Hadoop's flags are words after one dash, which commander cannot read, so `run` gets the arguments as typed. */
export function takeRawArguments(command: Command, help: () => string, run: (args: string[]) => Promise<void>): void {
  command.helpOption(false).allowUnknownOption().passThroughOptions().argument('[arguments...]');
  command.configureHelp({ formatHelp: () => `${help()}\n` });
  command.action((args: string[]) =>
    ['--help', '-h', '-help'].includes(args.join(' ')) ? command.outputHelp() : run(args),
  );
}

export function refuse(message: string, status: number): void {
  process.stderr.write(`${printableLines(message)}\n`);
  process.exitCode = status;
}

/** Removes the value of `flag` from the front of `args`. */
export function takeValue(flag: string, args: string[]): string {
  const value = args.shift();
  if (value === undefined) throw new UsageError(`${flag} needs a value`);
  return value;
}

export function splitAssignment(flag: string, text: string): [string, string] {
  const cut = text.indexOf('=');
  if (cut < 1) throw new UsageError(`${flag} needs name=value, not '${text}'`);
  return [text.slice(0, cut), text.slice(cut + 1)];
}

/** Removes `-D name=value` or `-fs URI` from the front of `args`. Returns whether there was one. */
export function takeGenericOption(args: string[], properties: Map<string, string>): boolean {
  if (args[0] !== '-fs' && !args[0]?.startsWith('-D')) return false;
  const flag = args.shift() as string;
  if (flag !== '-fs') properties.set(...splitAssignment('-D', flag.slice(2) || takeValue(flag, args)));
  else parsed(() => configureStorage({ fileSystem: takeValue(flag, args) }));
  return true;
}

export function wholeNumber(name: string, text: string, least: number): number {
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw new UsageError(`${name} must be a whole number of ${least} or more, not '${text}'`);
}

/** Makes bad usage of whatever `parse` throws. */
export function parsed<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}
