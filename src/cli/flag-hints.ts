import type { Option } from 'commander';

/** `name`, `name: value` or `inputFormat: csv({ name: value })`, in backquotes. */
const MENTION = /`(?:inputFormat: \w+\(\{ )?(\w+)(?:: ([^`]+?))?(?: \}\))?`/g;

let flags: readonly Option[] = [];

export function setRunningFlags(options: readonly Option[]): void {
  flags = options;
}

function flagFor(name: string, value: string | undefined): string | undefined {
  if (name === 'by' && value === 'null') return flagFor('pool', undefined);
  const negated = value === 'null' || value === 'false';
  const flag = flags.find((option) => option.attributeName() === name && option.negate === negated);
  const plainValue = value?.replace(/^['[]|['\]]$/g, '').replaceAll(', ', ',') ?? '';
  return flag?.required && /^[\w.,:+-]+$/.test(plainValue) ? `${flag.long} ${plainValue}` : flag?.long;
}

/** The library's messages name its options. This adds the running command's flag after each. */
export function withFlagHints(message: string): string {
  return message.replace(MENTION, (mention, name, value) => {
    const flag = flagFor(name, value);
    return flag && !message.includes(flag.split(' ')[0]) ? `${mention} (${flag})` : mention;
  });
}
