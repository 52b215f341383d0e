/** The words of a column's name in lower case: `deviceId`, `device_id` and `Device ID` all give device and id. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}
