import { resolve } from 'node:path';
// Version 2, since the later ones are ES modules, and their loader adds a twentieth to a short command.
import envPaths from 'env-paths';

/** Where all state lives: `TSMR_HOME`, by default the platform's user data folder. It may not exist yet. */
export function tsmrHome(): string {
  if (process.env.TSMR_HOME) return resolve(process.env.TSMR_HOME);
  return envPaths('tsmr', { suffix: '' }).data;
}
