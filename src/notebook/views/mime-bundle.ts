import { inspect } from 'node:util';
import { counted } from '../../common/units';
import { Column } from '../../frame/column';
import { isPlainObject } from '../../frame/column-data';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import { Dataset } from '../../mapreduce/dataset';
import { datasetView } from './dataset-view';
import { dfsReportView, isDfsReport } from './dfs-report-view';
import { frameView } from './frame-view';
import type { MimeBundle } from './html';

/** An object with this method shows itself. Deno's kernel looks for the same one. */
const DISPLAY = Symbol.for('Jupyter.display');

const isScalar = (value: unknown): boolean => value !== Object(value) || value instanceof Date;

/** Flat objects that all have the same fields. */
function areRows(value: unknown): value is Record<string, unknown>[] {
  if (!Array.isArray(value) || !isPlainObject(value[0])) return false;
  const fields = Object.keys(value[0]).join();
  const isRow = (row: unknown): boolean =>
    isPlainObject(row) && Object.keys(row).join() === fields && Object.values(row).every(isScalar);
  return fields !== '' && Array.from(value).every(isRow);
}

function ownBundle(value: unknown): MimeBundle {
  const method = (value as { [DISPLAY]?: unknown } | null | undefined)?.[DISPLAY];
  if (typeof method === 'function') return method.call(value);
  if (value instanceof Frame) return frameView(value);
  if (value instanceof Dataset) return datasetView(value);
  if (value instanceof KeyVal) return frameView(value.toFrame(), counted(value.length, 'pair'));
  if (value instanceof Column) return frameView(Frame.from({ value }), counted(value.length, 'value'));
  if (isDfsReport(value)) return dfsReportView(value);
  return areRows(value) ? frameView(Frame.from(value)) : {};
}

/** A value in the forms that a notebook can show, plain text always among them. */
export function mimeBundle(value: unknown): MimeBundle {
  const bundle = ownBundle(value);
  return 'text/plain' in bundle ? bundle : { ...bundle, 'text/plain': inspect(value, { depth: 4, breakLength: 100 }) };
}
