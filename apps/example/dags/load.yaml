# Loads CSV from standard input into a table, which it creates. Loading a file twice changes nothing.
dag:
  - id: read
    commandName: stdin
    config:
      encodingType: CSV
    outputs: [prices]
  - id: prices
    commandName: jdbcsink
    config:
      jdbcUrl: ${DATABASE_URL:-jdbc:pglite:shop}
      tableName: prices
      createTable: true
      writeMode: UPSERT
      upsertKeyColumns: sku
