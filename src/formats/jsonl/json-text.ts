const DOUBTFUL = /\d{16}|NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN|Infinity/g;
const WORDS: Record<string, string> = { NaN: 'null', Infinity: '1e999' };

function keepExact(token: string): string {
  return WORDS[token] ?? (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token);
}

/** As `JSON.parse`, but an integer that a double would round becomes text, and Python's extra words are taken. */
export function parseJson(json: string): unknown {
  return JSON.parse(
    DOUBTFUL.test(json) ? json.replace(TOKEN, (token) => (token[0] === '"' ? token : keepExact(token))) : json,
  );
}

/** The text of a string, and any other value as it is spelled. */
export function textOf(json: string): string {
  if (json[0] !== '"') return json;
  return json.includes('\\') ? JSON.parse(json) : json.slice(1, -1);
}

/** What is wrong with a line, and whether it only stops too early. */
export function syntaxFault(line: string): { problem: string; isCutShort: boolean } {
  // A file that was being written when the power failed often ends in zero bytes.
  const text = line.replace(/(?<!\0)\0+$/, '').trimEnd();
  try {
    parseJson(text);
  } catch (error) {
    const { message } = error as Error;
    const position = Number(/position (\d+)/.exec(message)?.[1] ?? -1);
    const isCutShort =
      text === '' || (/^\s*[[{]/.test(text) && (position >= text.length || message.includes('end of JSON')));
    const place = isCutShort ? ': it ends too early' : position >= 0 ? ` at character ${position + 1}` : '';
    return { problem: `is not valid JSON${place}`, isCutShort };
  }
  return { problem: 'is not valid JSON', isCutShort: false };
}
