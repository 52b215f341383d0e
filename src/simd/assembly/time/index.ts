export { hadOffset, parseTime } from './parse';

/** Room for the one text that JavaScript wants parsed. */
export const TEXT_BYTES = 64;
export const TEXT = memory.data(TEXT_BYTES + 16);
