import type { PlannedInput } from '../../mapreduce/planned-input';
import { countPresent } from '../gaps';
import { fileLabel, fileNaming } from './file-labels';
import type { RoleRequest, Roles } from './roles';

const HEAD_ROWS = 50;

/** Whether two of the files have no signal in common, or the files have only one. */
async function isFilePerSignal(input: PlannedInput, numeric: readonly string[], other: number): Promise<boolean> {
  if (numeric.length === 1) return true;
  const heads = [await input.head(HEAD_ROWS, 0), await input.head(HEAD_ROWS, other)];
  const [first, second] = heads.map((head) =>
    numeric.filter(
      (name) =>
        head.columns.includes(name) && head.col(name).type === 'number' && countPresent(head.col(name).numbers()) > 0,
    ),
  );
  return first.length > 0 && second.length > 0 && !first.some((name) => second.includes(name));
}

export async function fileRoles(
  input: PlannedInput,
  { by, across }: RoleRequest,
  found: { byFile: boolean; hasDevices: boolean; isTimed: boolean; numeric: readonly string[] },
  notes: string[],
): Promise<Pick<Roles, 'files' | 'naming'>> {
  const paths = input.files.map(({ path }) => path);
  const naming = fileNaming(paths, found.byFile);
  if (found.byFile) return { files: 'devices', naming };
  const firstLabel = fileLabel(paths[0] ?? '', naming);
  const other = paths.findIndex((path) => fileLabel(path, naming) !== firstLabel);
  const mayBeDevices = by === undefined && !found.hasDevices;
  if (other < 0) {
    if (mayBeDevices && paths.length > 1)
      notes.push("The files were read as parts of one log. `by: 'file'` makes each a device.");
    return { files: 'pooled', naming };
  }
  // Files that each hold one device's single signal are not signals of one device.
  const mayBeSignals = across === undefined && found.isTimed && !(found.hasDevices && found.numeric.length === 1);
  if (mayBeSignals && (await isFilePerSignal(input, found.numeric, other))) {
    notes.push("The files hold different signals, which were paired by time. `by: 'file'` makes each a device.");
    return { files: 'signals', naming };
  }
  if (mayBeDevices) notes.push('No column names the device, so the file names do. `by: null` pools all rows.');
  return { files: mayBeDevices ? 'devices' : 'pooled', naming };
}
