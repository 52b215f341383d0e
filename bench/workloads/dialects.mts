import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCorrelations } from 'tsmr';
import { findingsAnswer } from '../harness/correlation-case.mts';
import { cachedInput } from '../harness/inputs.mts';
import { tableInput } from '../harness/table-input.mts';
import type { NodeContender, Workload } from '../harness/workload.mts';

const SHAPE = { files: 10, devices: 500, rows: 1e6, signals: 16, decimals: 3, missing: 0, plantedIn: 10 };

const DIALECTS: Record<string, (text: string) => string> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'decimal commas': (text) => text.replaceAll(',', ';').replaceAll('.', ','),
  'quoted text': (text) => text.replace(/^([^,\n]+),([^,\n]+)/gm, '"$1","$2"'),
  'every field quoted': (text) => `"${text.trimEnd().replaceAll(',', '","').replaceAll('\n', '"\n"')}"\n`,
};

async function prepare(): Promise<Record<string, string>> {
  const plain = await tableInput(SHAPE);
  const folders: Record<string, string> = { plain };
  for (const [name, rewrite] of Object.entries(DIALECTS)) {
    folders[name] = await cachedInput(`dialect-${name.replaceAll(' ', '-')}-${SHAPE.rows}`, (folder) => {
      for (const file of readdirSync(plain).filter((entry) => entry.endsWith('.csv'))) {
        writeFileSync(join(folder, file), rewrite(readFileSync(join(plain, file), 'latin1')), 'latin1');
      }
    });
  }
  return folders;
}

function allPairs(dialect: string): NodeContender<Record<string, string>> {
  return (folders) => async () => {
    const found = await findCorrelations(folders[dialect], { by: 'device' });
    return () => findingsAnswer(found);
  };
}

export const workload: Workload = {
  about:
    'What a dialect costs: all pairs of 16 signals in each of 500 devices, with no read options, against tsmr on the ' +
    'same table as plain CSV. A ratio of 0.8 is a quarter more time.',
  cases: () => [
    {
      name: '1 M rows',
      runs: 9,
      prepare,
      tsmr: Object.fromEntries(Object.keys(DIALECTS).map((dialect) => [dialect, allPairs(dialect)])),
      peers: { 'tsmr, plain CSV': allPairs('plain') },
    },
  ],
};
