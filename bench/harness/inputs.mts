import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { cachePath } from '../../scripts/cache.mts';

/** The folder of an input, which `make` fills on first use. The name has to change whenever the content would. */
export async function cachedInput(name: string, make: (folder: string) => unknown): Promise<string> {
  const folder = cachePath('bench', name);
  if (existsSync(folder)) return folder;
  console.error(`Making the input ${name}`);
  const draft = `${folder}.${process.pid}.draft`;
  mkdirSync(draft, { recursive: true });
  try {
    await make(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
