import { isRowlineError, quoted, RowlineError } from '@rowline/core';
import type { Session } from '@rowline/sql';
import { timescaleSchema } from '@rowline/timescaledbsink';

/** Decompressing more than this unasked could fill the disk. */
const MOST_DECOMPRESSED_BYTES = 1024 ** 3;
const NOT_SUPPORTED = '0A000';

/** Changes a column's type. TimescaleDB cannot do that to compressed chunks, so small ones are unpacked for it. */
export async function retype(session: Session, target: string, column: string, step: string): Promise<void> {
  const schema = await timescaleSchema(session);
  const compressed = schema ? await compressedChunks(session, schema, target) : [];
  const bytes = compressed.reduce((sum, chunk) => sum + chunk.bytes, 0);
  const unpacked = bytes <= MOST_DECOMPRESSED_BYTES ? compressed : [];
  for (const { name } of unpacked) await session.query(`SELECT ${schema}.decompress_chunk($1)`, [name]);
  try {
    await session.query(`ALTER TABLE ${target} ${step}`);
  } catch (error) {
    if (
      !isRowlineError(error) ||
      error.details.databaseCode !== NOT_SUPPORTED ||
      !/compress|columnstore/.test(error.message)
    )
      throw error;
    const table = session.dialect.syntax.literal(target, { kind: 'text' });
    const message =
      `the column ${quoted(column)} needs a wider type, which TimescaleDB cannot give a compressed table; ` +
      `make room for its full size, run SELECT decompress_chunk(show_chunks(${table}), true); and start again. ` +
      `If that is not enough, also run ALTER TABLE ${target} SET (timescaledb.compress = false);`;
    throw new RowlineError('config', 'COMPRESSED_TABLE', message, { cause: error });
  }
  for (const { name } of unpacked) await session.query(`SELECT ${schema}.compress_chunk($1)`, [name]);
}

async function compressedChunks(
  session: Session,
  schema: string,
  target: string,
): Promise<{ name: string; bytes: number }[]> {
  const { rows } = await session.query(
    `SELECT format('%I.%I', chunk_schema, chunk_name), before_compression_total_bytes
     FROM ${schema}.chunk_compression_stats($1) WHERE compression_status = 'Compressed'`,
    [target],
  );
  return rows.map(([name, bytes]) => ({ name: name as string, bytes: Number(bytes) }));
}
