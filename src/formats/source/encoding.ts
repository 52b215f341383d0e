import { isUtf8 } from 'node:buffer';
import { badOption } from '../../common/options';

export function iconv(): typeof import('iconv-lite') {
  return require('iconv-lite');
}

/** Passes an option that was left out. */
export function checkEncoding(encoding: unknown): void {
  if (encoding === undefined || (typeof encoding === 'string' && iconv().encodingExists(encoding))) return;
  throw badOption('encoding', encoding, "the name of an encoding, such as 'utf-8', 'utf-16le' or 'windows-1252'");
}

/** In these, a byte below 128 is always ASCII, so a file can be cut and indexed as it is stored. */
export function extendsAscii(encoding: string): boolean {
  return /^(utf-?8|ascii|(windows|win|cp)-?125\d|latin-?\d|iso-?8859)/i.test(encoding);
}

/** Text that names no encoding is UTF-8 where it can be, and Windows-1252 where it cannot. */
export function decodeText(bytes: Buffer, encoding?: string): string {
  if (encoding === undefined && isUtf8(bytes)) return bytes.toString();
  return iconv().decode(bytes, encoding ?? 'windows-1252', { stripBOM: false });
}
