/** Parquet has no infinite times. DuckDB gives them the extremes of each integer, and so does Rowline. */
export const INFINITE_DAYS: number = 2 ** 31 - 1;
export const INFINITE_TICKS: bigint = 2n ** 63n - 1n;

/** The key of the footer's list of decimals that are stored as text, because DECIMAL(38) cannot hold them. */
export const TEXT_DECIMALS_KEY = 'rowline.decimals';

export const FRACTION_DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 } as const;
