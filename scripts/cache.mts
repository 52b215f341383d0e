import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = process.env.TSMR_CACHE ?? fileURLToPath(new URL('../.cache', import.meta.url));

/** Where tests and benchmarks keep what they install or generate. Checkouts share it through `TSMR_CACHE`. */
export const cachePath = (...parts: string[]): string => join(root, ...parts);
