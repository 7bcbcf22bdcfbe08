import type { QualifiedName, SupportObject, TableFeature } from '../../../../dialect';
import { displayName } from '../../../../table';
import type { PostgresConnection } from '../../connection/connection';
import { quoteText } from '../../syntax';
import { selectJson } from './catalogue-query';
import { extensionObject } from './objects';

interface DimensionEntry extends QualifiedName {
  readonly column: string;
  /** As SQL. Absent for a dimension that hashes. */
  readonly interval?: string;
  readonly partitions?: number;
}

/** It is used if the target has it, and never installed: that needs a library which the server loads at its start. */
export const TIMESCALE: SupportObject = {
  ...extensionObject('timescaledb', undefined),
  id: 'timescaledb',
  create: [],
};

const DIMENSIONS = `SELECT json_build_object('schema', hypertable_schema, 'name', hypertable_name, 'column', column_name,
    'interval', coalesce(quote_literal(time_interval) || '::interval', integer_interval::text), 'partitions', num_partitions)
  FROM timescaledb_information.dimensions ORDER BY dimension_number`;

/** What makes each hypertable one, by the table's display name. */
export async function readHypertables(connection: PostgresConnection): Promise<Map<string, TableFeature[]>> {
  const features = new Map<string, TableFeature[]>();
  if ((await connection.query(TIMESCALE.probe)).rows.length === 0) return features;
  const dimensions = await selectJson<DimensionEntry>(connection, DIMENSIONS);
  for (const name of new Set(dimensions.map(displayName))) {
    const own = dimensions.filter((dimension) => displayName(dimension) === name);
    features.set(name, [
      {
        kind: 'chunking',
        name: `of the hypertable ${name}`,
        needs: [TIMESCALE.id],
        create: (place) =>
          own.map((dimension, index) => dimensionStatement(place(dimension), dimension, index === 0)),
      },
      { kind: 'policy', name: `for compression or retention, if any, of ${name}` },
    ]);
  }
  return features;
}

function dimensionStatement(
  table: string,
  { column, interval, partitions }: DimensionEntry,
  isFirst: boolean,
): string {
  const size = interval ? `chunk_time_interval => ${interval}` : `number_partitions => ${partitions}`;
  const args = `${quoteText(table)}, ${quoteText(column)}::name, ${size}`;
  return isFirst
    ? `SELECT create_hypertable(${args}, create_default_indexes => false)`
    : `SELECT add_dimension(${args})`;
}
