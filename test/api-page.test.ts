import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tsmr from 'tsmr';
import { expect, it } from 'vitest';
import { projectRoot } from './support/files';

it('lists every public name on the API page', () => {
  const page = readFileSync(join(projectRoot, 'docs/api.md'), 'utf8');
  const names = Object.keys(tsmr).filter((name) => !['default', '__esModule'].includes(name));
  expect(names).toContain('mapreduce');
  expect(names.filter((name) => !new RegExp(`\`${name}[(\`]`).test(page))).toEqual([]);
});
