/** Fits pino's loggers. Users' text belongs in `fields` or in quotes, never raw in the message. */
export interface Logger {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

/** What a node is given while it runs. */
export interface NodeContext {
  readonly log: Logger;
  /** Aborts when the node must stop waiting. A source ends its read; a sink drops its connection. */
  readonly signal: AbortSignal;
  /** Nodes that are given the same object share their connections to each database. */
  readonly pool?: PoolOptions;
}

export interface PoolOptions {
  /** The most connections that write to one database, and the most that poll it. */
  readonly maxSize: number;
  /** How many of those stay open however long they are idle. */
  readonly minIdle: number;
}

const ignore = (): void => {};

/** For library use without a logger: warnings surface as process warnings, and the rest is dropped. */
export const warningsOnly: Logger = {
  debug: ignore,
  info: ignore,
  warn: (_fields, message) => process.emitWarning(message, 'RowlineWarning'),
  error: (_fields, message) => process.emitWarning(message, 'RowlineWarning'),
};

/** Something that `rowline check` found. */
export interface Problem {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** The node's option that it concerns. */
  readonly option?: string;
}
