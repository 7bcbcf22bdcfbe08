/** What a node's page says after its options. */
export const NOTES: Readonly<Record<string, string>> = {
  cdcsource: `## More

[Following a log](following-a-log.md) says what the source needs, what each change holds, and what happens when tables
change. [Keep a copy in step](../guides/keep-a-copy-in-step.md) walks through a job.
`,
  jdbcsink: `## How fields meet columns

A field is written to the column of the same name. The case of the name does not matter, unless the table has two columns
that differ only in case. To give a field another name, put a [\`columns\`](columns.md) node before the sink.

| The record has | What happens |
|---|---|
| No field for a column | A new row gets the column's default, and \`UPSERT\` leaves an existing row's value as it is. |
| A field with no column | It is a bad row, unless you set \`addColumns\` or \`ignoreUnknownFields\`. |
| Only fields with no column | It is a bad row, even with \`ignoreUnknownFields\`. |
| A field for a generated column | The field is left out, and the log says so. |
| An id for a \`serial\` column | The id is written. Set \`keepIdentity\` to move the sequence past it. |
| An id for a column that refuses ids | It is a bad row, unless you set \`keepIdentity\`. |

[Types](../types.md) says how values are converted, and [Guarantees](../guarantees.md#bad-rows) what becomes of bad rows.

## Replacing a table's rows

\`writeMode: OVERWRITE\` deletes the old rows and writes the new ones in one transaction. Readers see the old rows until it
commits, and a job that fails or is stopped leaves them there. On SQL Server without row versioning, readers wait
instead. The table itself stays, with its views, grants and triggers, and its delete triggers fire.

- A source with no rows empties the table. If every record is rejected, the job fails and the old rows stay.
- The sink takes one source that has an end. It is read as one part, and \`batchSize\` does not split the transaction.
- The job fails if rows of another table refer to the old rows, and never lets the delete cascade to them. Use \`UPSERT\`
  for such a table.
- Two jobs that overwrite one table take turns.
`,
};
