import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Store } from './store';

/** Lets writes that come in the same turn share a commit, since a small file spends its time waiting for the disk. */
export class GroupCommit {
  private readonly waiting: (() => void)[] = [];
  private committed: Promise<void> | undefined;

  constructor(private readonly store: Store) {}

  /** Like `store.write`. A change that throws is undone alone. */
  async write<Result>(change: () => Result): Promise<Result> {
    let outcome!: () => Result;
    this.waiting.push(() => {
      try {
        const result = this.store.write(change);
        outcome = () => result;
      } catch (error) {
        outcome = () => {
          throw error;
        };
      }
    });
    this.committed ??= nextTurn().then(() => this.commit());
    await this.committed;
    return outcome();
  }

  private commit(): void {
    this.committed = undefined;
    const changes = this.waiting.splice(0);
    this.store.write(() => {
      for (const change of changes) change();
    });
  }
}
