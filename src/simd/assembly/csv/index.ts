export { forgetTexts, UNKNOWN_CODE } from '../fields/intern';
export { readCodes, readTimes } from './columns';
export { CODES, INPUT, LINES, MARGIN, MOST_FIELDS, MOST_LINES, PENDING, ROWS, VALUES } from './layout';
export { setDialect } from './masks';
export { readNumbers } from './numbers';
export { addHeading, closeGaps, collectRows, countSoundLines, dropRow, forgetHeadings, padRow, rowCount } from './rows';
export { sawQuotedLineEnd, scan } from './scan';
