import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where all state lives: `TSMR_HOME`, by default the platform's user data folder. It may not exist yet. */
export function tsmrHome(): string {
  if (process.env.TSMR_HOME) return resolve(process.env.TSMR_HOME);
  return envPaths('tsmr', { suffix: '' }).data;
}
