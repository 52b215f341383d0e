export { type ErrorCode, TsmrError } from './common/errors';
export { type Cell, Column } from './frame/column';
export type { ColumnType } from './frame/column-data';
export { concatKeyvals } from './frame/concat';
export type { DanfoFrame } from './frame/danfo';
export { Frame, type Row } from './frame/frame';
export type { FrameSource } from './frame/frame-source';
export { KeyVal, keys, keyval, values } from './frame/keyval';
