// Parquet's own types name no zone, so it stands in a file's metadata.
import type { FileMetaData, KeyValue } from 'hyparquet';

/** By column. */
export type Zones = ReadonlyArray<readonly [name: string, zone: string | undefined]>;

const OWN_KEY = 'tsmr.zones.1';
/** Where pandas, Polars and PyArrow keep the types that they wrote from. */
const ARROW_KEY = 'ARROW:schema';

export const zonesEntry = (zones: Zones): KeyValue => ({ key: OWN_KEY, value: JSON.stringify(zones) });

/** The values do not depend on this schema, so one with a type that is unknown here only gives no zones. */
function arrowZones(base64: string): Zones {
  const { tableFromIPC } = require('@uwdata/flechette') as typeof import('@uwdata/flechette');
  const { zoneOfType } = require('../native/zones') as typeof import('../native/zones');
  try {
    const { fields } = tableFromIPC(new Uint8Array(Buffer.from(base64, 'base64'))).schema;
    return fields.map(({ name, type }) => [name, zoneOfType(type)]);
  } catch {
    return [];
  }
}

export function zonesIn({ schema, key_value_metadata: entries }: FileMetaData): Zones {
  const [own, arrow] = [OWN_KEY, ARROW_KEY].map((wanted) => entries?.find(({ key }) => key === wanted)?.value);
  if (own) return JSON.parse(own);
  const hasInstants = schema.some(({ logical_type: type }) => type?.type === 'TIMESTAMP' && type.isAdjustedToUTC);
  return arrow && hasInstants ? arrowZones(arrow) : [];
}
