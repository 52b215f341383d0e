type Analysis = typeof import('./index');

let loaded: Analysis | undefined;

/** The code behind the analyst's methods. Most tasks call none of them, so it loads on first use. */
export function analysis(): Analysis {
  loaded ??= require('./index') as Analysis;
  return loaded;
}
