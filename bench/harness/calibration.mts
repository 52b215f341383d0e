import type { Frame, Row } from 'tsmr';
import { drift, type Random, wander } from '#dist/data-gen/random';

export const UNRELATED: Record<string, (random: Random) => () => number> = {
  'White noise': (random) => random.normal,
  'AR(0.95)': (random) => wander(random, 0.95),
  'Random walks': (random) => drift(random, 1),
  'Noisy random walks': (random) => {
    const walk = drift(random, 1);
    return () => walk() + 5 * random.normal();
  },
};

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeading(...cells: string[]): void {
  console.log();
  printRow(...cells);
  printRow(...cells.map((_, column) => (column === 0 ? '---' : '---:')));
}

export function significantRows(found: Frame): Row[] {
  return found.toObjects().filter(({ significant }) => significant);
}
