import type { Logger } from '@rowline/core';

const ignore = (): void => {};

/** The suites provoke failures, whose warnings would bury the results. */
export const log: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
