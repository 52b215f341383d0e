import type { Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { DEVICE_NAMES, MEASURED_PART, plainName, UNNAMED } from './column-names';
import { explainsEqualTimes, isNumberedNames, isWhole, repeats } from './sample-evidence';
import { isTimeOfDay } from './time-columns';

/** Among the names in `DEVICE_NAMES`, those from here on may as well number the rows. */
const FIRST_UNSURE_NAME = 3;

/**
 * The column among `candidates` that evidently tells devices apart. `more` gives a longer sample, for a fleet with
 * so many devices that none comes twice in the first.
 */
export async function findDeviceColumn(
  sample: Frame,
  candidates: readonly string[],
  time: readonly Column[],
  more: () => Promise<Frame>,
): Promise<string | undefined> {
  const plainNames = candidates.map(plainName);
  for (const [rank, pattern] of DEVICE_NAMES.entries()) {
    for (const name of candidates.filter((_, index) => pattern.test(plainNames[index]))) {
      const column = sample.col(name);
      if (column.type === 'time' || column.type === 'boolean') continue;
      if (column.type === 'number' && !isWhole(column)) continue;
      if (column.type === 'number' && MEASURED_PART.test(plainName(name)) && !explainsEqualTimes(column, time))
        continue;
      if (rank < FIRST_UNSURE_NAME || repeats(column) || repeats((await more()).col(name))) return name;
    }
  }
  const texts = candidates.filter((name) => sample.col(name).type === 'text' && !isTimeOfDay(sample.col(name)));
  const unnamed = candidates.filter(
    (name, index) => UNNAMED.test(plainNames[index]) && sample.col(name).type === 'number' && isWhole(sample.col(name)),
  );
  return (
    [...texts, ...unnamed].find((name) => explainsEqualTimes(sample.col(name), time)) ??
    texts.find(
      (name) =>
        !/code|error|status|state|fault|alarm|mode|version|firmware/i.test(name) && isNumberedNames(sample.col(name)),
    )
  );
}
