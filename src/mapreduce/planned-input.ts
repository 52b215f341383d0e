import { batchBytes, slicesOf } from '../frame/byte-size';
import { totalLength } from '../frame/concat';
import type { Frame } from '../frame/frame';
import { KeyVal } from '../frame/keyval';
import type { Split, SplitPart } from '../job/spec';
import { packSplits, readingCost, splitSizeFor } from '../job/splits';
import { joinOutput } from '../job/task/output';
import { encodeBatch } from '../job/wire';
import type { FileStatus } from '../storage/file-system';
import { type Input, type Section, sectionsOf } from './input';
import { type JobOptions, settingsOf } from './job-options';
import { PlannedFiles } from './planned-files';

const MEMORY_CHUNK_BYTES = 4 * 2 ** 20;

/** An input whose files, format and cuts are settled. Several jobs can share one, and what each learns stays. */
export class PlannedInput {
  constructor(
    private readonly sections: readonly (PlannedFiles | KeyVal)[],
    /** 0 makes a task of each batch. */
    private readonly splitSize: number,
    /** The work in reading it all, in bytes of plain text. */
    readonly cost: number,
    /** Set to pack the pieces into larger tasks than they were cut for. */
    private readonly taskSize = splitSize,
  ) {}

  /** The same pieces in about `count` tasks, for a job whose tasks each have much to hand on. */
  inTasks(count: number): PlannedInput {
    return new PlannedInput(this.sections, this.splitSize, this.cost, Math.max(this.splitSize, this.cost / count));
  }

  get fileSections(): PlannedFiles[] {
    return this.sections.filter((section) => section instanceof PlannedFiles);
  }

  /** None when the data is in memory. */
  get files(): FileStatus[] {
    return this.fileSections.flatMap((section) => section.files);
  }

  get notes(): string[] {
    return this.fileSections.flatMap((section) => section.plan.notes);
  }

  /** No rows, but the columns and their types, where the format tells them. */
  get empty(): KeyVal {
    const empties = this.sections.map((section) =>
      section instanceof KeyVal ? section.slice(0, 0) : section.plan.empty,
    );
    return empties.find((batch) => batch !== undefined) ?? KeyVal.empty();
  }

  /** Whether it is the output of one job with a reduce. */
  get isReduced(): boolean {
    const shared = this.fileSections[0]?.plan.shared as { sortedByKey?: boolean } | null | undefined;
    return this.sections.length === 1 && shared?.sortedByKey === true;
  }

  /** The first rows, read on this thread: of one of `files`, or else of the input as a whole. */
  async head(rows: number, fileIndex?: number): Promise<Frame> {
    const only = fileIndex === undefined ? undefined : this.files[fileIndex];
    const chunks: KeyVal[] = [];
    for (const section of this.sections) {
      const wanted = rows - totalLength(chunks);
      if (wanted <= 0) break;
      if (section instanceof PlannedFiles) chunks.push(...(await section.firstChunks(wanted, only)));
      else if (!only) chunks.push(section.slice(0, wanted));
    }
    return (chunks.length > 0 ? joinOutput(chunks) : this.empty).toFrame().withNotes(this.notes);
  }

  /** `readers` lists the file sections of the whole job. */
  splits(source: number, readers: readonly PlannedFiles[]): Split[] {
    const parts = this.sections.flatMap((section): SplitPart[] => {
      if (section instanceof PlannedFiles) {
        const reader = readers.indexOf(section);
        return section.plan.pieces.map((piece) => ({ source, reader, piece }));
      }
      const chunks = this.splitSize === 0 ? [section] : slicesOf(section, Math.min(this.splitSize, MEMORY_CHUNK_BYTES));
      return Array.from(chunks, (chunk) => ({ source, batch: encodeBatch(chunk) }));
    });
    return packSplits(parts, this.taskSize);
  }
}

function costOf(section: Section): number {
  if ('batch' in section) return batchBytes(section.batch);
  return section.files.reduce((total, file) => total + readingCost(file.path, file.size), 0);
}

export async function describeInput(input: Input, options: JobOptions): Promise<PlannedInput> {
  const settings = await settingsOf(options);
  const sections = await sectionsOf(input, options.inputFormat);
  const cost = sections.reduce((total, section) => total + costOf(section), 0);
  const splitSize = settings.splitSize ?? splitSizeFor(cost, settings.workers);
  const planned: (PlannedFiles | KeyVal)[] = [];
  for (const section of sections)
    planned.push('batch' in section ? section.batch : await PlannedFiles.of(section, splitSize));
  return new PlannedInput(planned, splitSize, cost);
}

/** A task for each batch, for work that reads no file. `cost` is that work, in bytes that take as long to parse. */
export function tasksInput(batches: readonly KeyVal[], cost = Infinity): PlannedInput {
  return new PlannedInput(batches, 0, cost);
}
