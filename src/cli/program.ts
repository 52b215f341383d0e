import { Command } from 'commander';
import { COMMANDS } from './commands';
import { exitOnClosedPipe, fail } from './exit';
import { setRunningFlags } from './flag-hints';
import { showProgress } from './progress-bar';

function buildProgram(args: readonly string[]): Command {
  const program = new Command('tsmr')
    .description('MapReduce and correlation search over device logs')
    .version(require('../../../package.json').version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for the usage.')
    .hook('preAction', (_, running) => setRunningFlags(running.options))
    .exitOverride();
  const chosen = args[0] === 'help' ? args[1] : args[0];
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).description(summary);
    if (name === chosen) require(`./${name}`).define(command);
  }
  return program;
}

async function main(args: readonly string[]): Promise<void> {
  exitOnClosedPipe();
  if (process.stderr.isTTY) showProgress(process.stderr);
  await buildProgram(args).parseAsync(args, { from: 'user' });
}

main(process.argv.slice(2)).catch(fail);
