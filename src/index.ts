export { type ErrorCode, TsmrError } from './common/errors';
