import type { WriteResult } from '@rowline/core';
import type { Counts } from './api';
import { NO_COUNTS, totalOf } from './flow';

/** What a lane has committed, with each row counted once even if its read starts again. */
export class Tally {
  #pass = NO_COUNTS;
  #furthestPass = NO_COUNTS;
  /** Rows that an earlier pass wrote, and that this one may therefore see skipped. */
  #writtenBefore = 0;

  get counts(): Counts {
    return this.#pass.read >= this.#furthestPass.read ? this.#pass : this.#furthestPass;
  }

  add({ written, skipped, rejected }: WriteResult): void {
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
