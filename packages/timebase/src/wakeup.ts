/** Lets one task wait until another has something for it, or until a time has passed. */
export class Wakeup {
  #resolve: (() => void) | undefined;

  readonly wake = (): void => this.#resolve?.();

  /** Also ends, without an error, when the signal aborts. */
  async wait(ms: number, signal?: AbortSignal): Promise<void> {
    const timer = setTimeout(this.wake, ms);
    signal?.addEventListener('abort', this.wake);
    await new Promise<void>((resolve) => {
      this.#resolve = resolve;
    });
    clearTimeout(timer);
    signal?.removeEventListener('abort', this.wake);
  }
}
