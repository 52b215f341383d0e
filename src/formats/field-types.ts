// JSON Lines and patterned text type and read their fields by the rules of the CSV reader.
import { unknownColumn } from '../common/suggest';
import { ColumnEvidence } from './csv/column-evidence';
import { isByColumn } from './csv/options';
import type { ColumnPlan, CsvShared, Revision } from './csv/plan-types';
import type { FieldOptions } from './field-options';
import { DateOrderEvidence } from './time/date-order';
import { TimeReader } from './time/time-reader';

const ENOUGH_VALUES = 200;

/** Decides the types of an input's columns from some of their values. */
export class FieldTypes {
  private readonly dates = new DateOrderEvidence();
  private readonly times: TimeReader;
  private readonly evidence = new Map<string, ColumnEvidence>();

  constructor(
    private readonly options: FieldOptions,
    private readonly revisions: readonly unknown[],
  ) {
    this.times = new TimeReader(options);
  }

  of(name: string): ColumnEvidence {
    return this.evidence.getOrInsertComputed(
      name,
      () => new ColumnEvidence(name, this.options, this.times, this.dates),
    );
  }

  /** Whether more values of this column could still matter. */
  wants(name: string): boolean {
    const evidence = this.of(name);
    return evidence.count < ENOUGH_VALUES || (evidence.holdsTimes && this.needsDates);
  }

  /** Whether the dates so far leave the order of day and month open. */
  get needsDates(): boolean {
    return this.options.timeFormat === undefined && this.dates.order === undefined;
  }

  /** The columns that the options name, and that are not among these. */
  unknownNames(names: readonly string[]): string[] {
    const named = [this.options.types, this.options.missing].flatMap((option) =>
      isByColumn(option) ? Object.keys(option) : [],
    );
    return named.filter((name) => !names.includes(name));
  }

  /** `isComplete` says that the whole input has been searched. Dates that are ambiguous even so stay text. */
  decide(names: readonly string[], isComplete: boolean): { shared: CsvShared; notes: (string | undefined)[] } {
    const [unknown] = this.unknownNames(names);
    if (unknown !== undefined) throw unknownColumn(unknown, names);
    for (const revision of this.revisions as readonly Revision[]) {
      if (revision.kind === 'text') this.of(revision.column).keepAsText(revision.example);
    }
    const order = this.options.timeFormat === undefined ? this.dates.finalOrder : 'none';
    const decided = names.map((name): { plan: ColumnPlan; note?: string } => {
      const decision = this.of(name).decide(isComplete);
      if (order !== undefined || !this.of(name).holdsTimes || decision.plan.basis === 'declared') return decision;
      const note = `Column '${name}' is read as text, since dates such as '${this.dates.doubtful}' do not tell the order of day and month. Set \`timeFormat\`.`;
      return { plan: { name, type: 'text', basis: 'seen' }, note };
    });
    const columns = decided.map(({ plan }) => plan);
    const shared = { options: this.options, columns, dateOrder: order ?? 'none', isSurveyed: isComplete };
    return { shared, notes: decided.map(({ note }) => note) };
  }
}
