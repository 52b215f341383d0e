import { resolve } from 'node:path';

/** Where all state lives: `TSMR_HOME`, by default the platform's user data folder. It may not exist yet. */
export function tsmrHome(): string {
  if (process.env.TSMR_HOME) return resolve(process.env.TSMR_HOME);
  const envPaths: (name: string, options: { suffix: string }) => { data: string } = require('env-paths').default;
  return envPaths('tsmr', { suffix: '' }).data;
}
