import type { Patch } from './patch';

/** A tile is the indexes of two leads and four partners, and gives eight products. */
export const TILE = { leads: 2, partners: 4, indexes: 6, products: 8 };

export interface Tiles {
  /** Tile after tile. The index after the last signal fills one up. */
  readonly indexes: readonly number[];
  /** For each lead: its tiles, from and up to, and which of their two leads it is. */
  readonly ofLead: readonly (readonly [from: number, to: number, side: number])[];
}

/** The leads, with those side by side that are open to about as many partners, which are then often the same. */
function leadsInOrder({ signals, leads, open }: Patch): number[] {
  const partners: number[] = new Array(leads).fill(0);
  for (const pair of open ?? []) partners[Math.floor(pair / signals.length)]++;
  return [...partners.keys()].sort((a, b) => partners[a] - partners[b]);
}

/** Tiles that cover the open pairs of a patch, or all its pairs if none was ruled out. */
export function tilesOf(patch: Patch): Tiles {
  const { partnersFrom, open } = patch;
  const count = patch.signals.length;
  const isOpen = new Uint8Array(open ? (count + 1) * count : 0);
  for (const pair of open ?? []) isOpen[pair] = 1;
  const leads = leadsInOrder(patch);
  const indexes: number[] = [];
  const ofLead: [number, number, number][] = new Array(leads.length);
  for (let at = 0; at < leads.length; at += TILE.leads) {
    const both = leads.slice(at, at + TILE.leads);
    const [upper, lower = count] = both;
    const from = indexes.length / TILE.indexes;
    for (let b = Math.max(partnersFrom, Math.min(upper, lower) + 1); b < count; b++) {
      if (open && (isOpen[upper * count + b] | isOpen[lower * count + b]) === 0) continue;
      if (indexes.length % TILE.indexes === 0) indexes.push(upper, lower);
      indexes.push(b);
    }
    while (indexes.length % TILE.indexes > 0) indexes.push(count);
    for (const [side, lead] of both.entries()) ofLead[lead] = [from, indexes.length / TILE.indexes, side];
  }
  return { indexes, ofLead };
}
