import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'tsmr-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const projectRoot = resolve(__dirname, '../..');

/** Reference data that others own. It lies beside the checkout; use `describe.skipIf(!hasSharedData)`. */
export const sharedData = (...parts) => join(projectRoot, '../shared/data', ...parts);
export const hasSharedData = existsSync(sharedData());

/** A new empty folder, removed after the test file. */
export const scratchFolder = () => mkdtempSync(join(root, 'case-'));

/** Writes `{ name: content }` into a new folder and returns the folder. */
export function writeFiles(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const writeFile = (name, content) => join(writeFiles({ [name]: content }), name);
