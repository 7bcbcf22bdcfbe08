packages:
  - packages/*
  - apps/*

# Each range is the newest line that runs on Node 20.19.
catalog:
  "@electric-sql/pglite": ^0.6.4
  "@types/mssql": ^12.3.2
  "@types/oracledb": ^26.0.1
  "@types/pg": ^8.15.0
  commander: ^14.0.0
  fast-check: ^4.3.0
  fast-xml-parser: ^5.3.0
  kysely: ^0.28.21
  lossless-json: ^4.3.3
  mssql: ^12.8.11
  mysql2: ^3.27.0
  oracledb: ^26.0.0
  pg: ^8.23.1
  pino: ^10.4.0
  prom-client: ^15.1.3
  tedious: ^19.2.2
  vitest: ^4.1.12
  yaml: ^2.9.1
  zod: ^4.7.2

overrides:
  # mssql also accepts tedious 20, which needs Node 22.
  tedious: ^19.2.2

ignoredBuiltDependencies:
  - esbuild
  - oracledb

# So that the demo and the tests run on a fresh clone.
verifyDepsBeforeRun: install
