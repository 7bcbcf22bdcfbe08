# This workflow has not been run yet. The dialects use parts of their drivers that are not public, and users
# install newer drivers than the lock file has. Among them is tedious 20, which mssql picks on Node 22 and later.
name: Newest drivers

on:
  schedule:
    - cron: "17 4 * * *"
  pull_request:
    paths: ["packages/sql/src/dialects/*/connection/**", .github/workflows/drivers.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.servers }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        servers: ["postgres,mariadb,mysql", sqlserver, oracle]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install the newest drivers
        run: |
          for driver in pg mysql2 mssql tedious oracledb @electric-sql/pglite; do
            DRIVER=$driver yq --inplace '.catalog[strenv(DRIVER)] = "latest"' pnpm-workspace.yaml
          done
          yq --inplace 'del(.overrides.tedious)' pnpm-workspace.yaml
          rm pnpm-lock.yaml
          pnpm install --no-frozen-lockfile
          pnpm --filter @rowline/sql list
      # With CI=true, the test kit would also demand the servers that this job leaves out.
      - run: env --unset=CI npx vitest run conformance packages/sql
        env:
          ROWLINE_TEST_START: ${{ matrix.servers }}
