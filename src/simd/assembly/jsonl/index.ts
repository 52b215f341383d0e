export { forgetTexts, UNKNOWN_CODE } from '../fields/intern';
export { readCodes, readNumbers, readTimes } from './columns';
export { kindChanges } from './kinds';
export {
  CELL,
  forgetPaths,
  IS_EXPLODED,
  isFull,
  KEY,
  KEY_LENGTH,
  KINDS,
  NODE_BYTES,
  nodesEnd,
  PARENT,
  ROOT,
} from './paths';
export { INPUT, isIndexFull, MARGIN, REPEATED, startIndex } from './rows';
export { forgetFault, isRagged, isStuck, rowsEnd, scan } from './scan';
export { isTooDeep } from './tokens';
