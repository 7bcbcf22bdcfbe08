# This workflow has not been run yet. The project's own CI calls .ci/run on a machine without Docker.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Node ${{ matrix.node }}, ${{ matrix.servers }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { node: 20, servers: "postgres,timescale,mariadb,mysql" }
          - { node: 22, servers: "postgres,timescale,mariadb,sqlserver" }
          - { node: 24, servers: "postgres,timescale,mariadb,oracle" }
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      # As root, the tests that crash a private server run too.
      - run: sudo env "PATH=$PATH" "ROWLINE_TEST_START=$SERVERS" .ci/run
        env:
          SERVERS: ${{ matrix.servers }}

  releases:
    name: ${{ matrix.server }} ${{ matrix.release }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { server: postgres, release: "13" }
          - { server: postgres, release: "15" }
          - { server: postgres, release: "18" }
          - { server: mariadb, release: "10.5" }
          - { server: mariadb, release: "10.11" }
          - { server: mysql, release: "8.0" }
          - { server: sqlserver, release: "2019" }
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: pnpm install --frozen-lockfile
      # With CI=true, the test kit would also demand the servers that this job leaves out.
      - run: env --unset=CI "ROWLINE_TEST_${SERVER^^}_RELEASE=$RELEASE" npx vitest run conformance packages/sql
        env:
          SERVER: ${{ matrix.server }}
          RELEASE: ${{ matrix.release }}
          ROWLINE_TEST_START: ${{ matrix.server }}
