# Prints the result of a query as JSON lines.
dag:
  - id: totals
    commandName: jdbcsource
    config:
      jdbcUrl: ${DATABASE_URL:-jdbc:pglite:shop}
      query: SELECT aisle, sum(price::numeric) AS total FROM prices GROUP BY aisle ORDER BY aisle
    outputs: [print]
  - id: print
    commandName: stdout
