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
