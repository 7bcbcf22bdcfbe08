import { timestampText } from '../rows/cells';

/** Something other than an append that happened to a stream. Times are milliseconds since 1970. */
export type Change =
  /** It holds no messages any more. */
  | { readonly kind: 'cleared' }
  /** The messages before `millis` are gone. */
  | { readonly kind: 'purged'; readonly millis: number }
  /** The messages after `millis` are gone, and perhaps earlier ones that newer writes have covered up. */
  | { readonly kind: 'truncated'; readonly millis: number }
  /** A symbol or a space, which `subject` names, lost messages at about `millis` and after. */
  | { readonly kind: 'erased'; readonly millis: number; readonly subject: string }
  /** A message was written at `millis`, behind newer ones. */
  | { readonly kind: 'late'; readonly millis: number };

export function instantText(millis: number): string {
  return `${timestampText(millis, 0)}Z`;
}

export function describeChange(change: Change): string {
  if (change.kind === 'cleared') return 'the stream was cleared: it holds no messages';
  const time = instantText(change.millis);
  switch (change.kind) {
    case 'purged':
      return `the stream was purged: its messages before ${time} are gone`;
    case 'truncated':
      return `the stream was truncated: its messages after ${time} are gone`;
    case 'erased':
      return `messages of ${change.subject} around and after ${time} were truncated, deleted or overwritten`;
    case 'late':
      return `a message for ${time} was written after newer ones`;
  }
}

/** Keeps the oldest change of each kind until they are taken. */
export class ChangeLog {
  readonly #changes = new Map<Change['kind'], Change>();

  get isEmpty(): boolean {
    return this.#changes.size === 0;
  }

  note(change: Change): void {
    const known = this.#changes.get(change.kind);
    if (known && 'millis' in known && 'millis' in change && known.millis <= change.millis) return;
    this.#changes.set(change.kind, change);
  }

  take(): Change[] {
    const changes = [...this.#changes.values()];
    this.#changes.clear();
    return changes;
  }
}
