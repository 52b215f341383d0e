import { unknownColumn } from '../../common/suggest';
import type { Frame } from '../frame';
import { type RowCursor, rowCursor } from '../rows';

/** What `JSON.stringify`, `await` and `console.log` ask of any object. */
const PROBES = ['toJSON', 'then', 'href'];

/** Rows for a user's function. A misspelt column is an error there, since `undefined` would quietly match no row. */
export function userRows(frame: Frame): RowCursor {
  const cursor = rowCursor(frame);
  const refuser = new Proxy(Object.create(null), {
    get(_, name, row): unknown {
      if (typeof name === 'symbol' || name in Object.prototype || PROBES.includes(name)) {
        return Reflect.get(Object.prototype, name, row);
      }
      throw unknownColumn(name, frame.columns);
    },
  });
  Object.setPrototypeOf(cursor.moveTo(0), refuser);
  return cursor;
}
