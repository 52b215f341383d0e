import type { TaskLogic } from '../src/job/logic';
import { writeFile } from '../src/storage/dfs/bytes';
import { joinPath } from '../src/storage/paths';
import type { FilePlan, Settings } from './scenario';
import { SCENARIOS } from './scenarios';
import type { ScenarioName } from './truth';

export interface WriteArgs {
  readonly scenario: ScenarioName;
  readonly settings: Settings;
  readonly folder: string;
}

/** The job's logic: its records are the plans of files, and it writes each. */
export function writeFiles({ scenario, settings, folder }: WriteArgs): TaskLogic {
  return {
    async map(chunk): Promise<void> {
      for (const { name, detail } of chunk.values as FilePlan<unknown>[]) {
        // A task that is tried again finds the files that its first attempt finished.
        await writeFile(joinPath(folder, name), SCENARIOS[scenario].write(detail, settings), { overwrite: true });
      }
    },
  };
}
