import { TsmrError } from '../../common/errors';
import { suggest } from '../../common/suggest';
import { reportedSpan } from '../../frame/time-scale';
import { countPresent } from '../gaps';
import { MIN_PAIRS, varyingSignals } from '../pearson';
import type { Question } from '../search/question';
import { searchHere } from '../search/search-here';
import type { Series } from '../series/series';
import type { Tally } from './hits';
import type { GroupOutcome } from './outcome';

export interface SeriesArgs {
  readonly question: Question;
  readonly reference: string | undefined;
}

/** A series that is ready to be searched, and how its tally becomes an outcome. */
export interface Prepared {
  readonly series: Series;
  readonly varying: readonly number[];
  outcomeOf(tally: Tally): GroupOutcome;
}

function withReferenceFirst(series: Series, reference: string | undefined): Series {
  const index = reference === undefined || series.names.length === 0 ? 0 : series.names.indexOf(reference);
  if (index < 0) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `\`reference\` is '${reference}', which is not among what is compared. ${suggest(String(reference), series.names)}`,
    );
  }
  const toFront = <Item>(items: readonly Item[]): Item[] => [items[index], ...items.toSpliced(index, 1)];
  return index === 0 ? series : { ...series, names: toFront(series.names), values: toFront(series.values) };
}

export function prepare(given: Series, reference: string | undefined): Prepared {
  const series = withReferenceFirst(given, reference);
  const { group, names, values } = series;
  const varying = varyingSignals(values);
  const isVarying = new Set(varying);
  const flat = [...values.keys()].filter(
    (signal) => !isVarying.has(signal) && countPresent(values[signal]) >= MIN_PAIRS,
  );
  const step = reportedSpan(series.step, series);
  return {
    series,
    varying,
    outcomeOf: ({ hits, tests, unmatched }) => ({ hits, tests, unmatched, group, names, flat, step }),
  };
}

/** The analysis of one device, in a reducer. */
export function correlateSeries({ question, reference }: SeriesArgs): (series: Series) => GroupOutcome {
  return (given) => {
    const { series, varying, outcomeOf } = prepare(given, reference);
    return outcomeOf(searchHere(series, varying, question));
  };
}
