// The zone of a time column, as the Arrow types of other tools name it.
import { type DataType, Type, timestamp } from '@uwdata/flechette';
import type { ColumnData, NumericData } from '../../frame/column-data';
import { zoneOf } from '../../frame/zone';

const OFFSET_OR_UTC = /^(UTC|GMT)?([-+]|$)/i;

/** A timestamp in the named zone of these times, so that pandas and Polars show the same clock. */
export function zonedType(type: DataType, parts: readonly ColumnData[]): DataType {
  const timeZone = parts.map((data) => (data as NumericData).zone).find(Boolean) ?? 'UTC';
  if (type.typeId !== Type.Timestamp || OFFSET_OR_UTC.test(timeZone)) return type;
  // Other tools want the name in its proper case.
  return timestamp(type.unit, new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone);
}

/** UTC is also what tools write when they know no zone. One that is unknown here does not change the instants. */
export function zoneOfType(type: DataType): string | undefined {
  if (type.typeId !== Type.Timestamp || !type.timezone || type.timezone === 'UTC') return undefined;
  try {
    zoneOf(type.timezone);
    return type.timezone;
  } catch {
    return undefined;
  }
}
