import type { Counts } from '../api';
import { NO_COUNTS, totalOf } from '../job/route-run';

/** What one part of a route has committed, with each row counted once even if its read starts again. */
export class RowCounter {
  #pass = NO_COUNTS;
  #furthestPass = NO_COUNTS;
  /** Rows that an earlier pass wrote, and that this one may therefore see skipped. */
  #writtenBefore = 0;

  get counts(): Counts {
    return this.#pass.read >= this.#furthestPass.read ? this.#pass : this.#furthestPass;
  }

  add({ written, skipped, rejected }: Counts): void {
    const ours = Math.min(skipped, this.#writtenBefore);
    this.#writtenBefore -= ours;
    const read = written + skipped + rejected;
    this.#pass = totalOf([this.#pass, { read, written: written + ours, skipped: skipped - ours, rejected }]);
  }

  startAgain(sinkSkipsRepeats: boolean): void {
    if (sinkSkipsRepeats) this.#writtenBefore += this.#pass.written;
    this.#furthestPass = this.counts;
    this.#pass = NO_COUNTS;
  }
}
