import type { Logger, ReadRequest, RowSet } from '@rowline/core';
import type { Session } from '@rowline/sql';
import type { SourceSettings } from '../options';
import type { DeliveryRecord } from '../record/delivery-record';
import type { Slicer } from '../record/slicer';
import type { PollQueries } from './poll-queries';
import type { PollShape } from './poll-shape';
import type { Span } from './span';

/** What the steps of one poll work with. */
export interface Poll {
  readonly session: Session;
  readonly settings: SourceSettings;
  readonly shape: PollShape;
  readonly queries: PollQueries;
  readonly record: DeliveryRecord;
  readonly slicer: Slicer;
  readonly span: Span;
  readonly repeats: NonNullable<ReadRequest['repeats']>;
  readonly log: Logger;
}

/** Rows for the sink. When a step yields them, the record covers exactly the rows yielded so far. */
export interface Delivery {
  readonly rows: RowSet;
  /** The record cannot say how far the read has come until more rows have followed. */
  readonly continues?: boolean;
}
