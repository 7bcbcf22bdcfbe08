# The vendors' containers, for tests. The test command starts them when it finds a Docker engine.
# This file has not been run yet: the project's own CI machine has no Docker engine.
x-password: &password ${ROWLINE_TEST_PASSWORD:?choose a password with upper case, lower case and digits}

services:
  postgres:
    image: postgres:${ROWLINE_TEST_POSTGRES_RELEASE:-17}
    command:
      - --max_connections=300
      - --ssl=on
      - --ssl_cert_file=/etc/ssl/certs/ssl-cert-snakeoil.pem
      - --ssl_key_file=/etc/ssl/private/ssl-cert-snakeoil.key
    environment:
      POSTGRES_PASSWORD: *password
    ports: ["127.0.0.1::5432"]

  timescale:
    image: timescale/timescaledb:2.19.3-pg17
    command: [--max_connections=300]
    environment:
      POSTGRES_PASSWORD: *password
      TIMESCALEDB_TELEMETRY: "off"
    ports: ["127.0.0.1::5432"]

  mariadb:
    image: mariadb:${ROWLINE_TEST_MARIADB_RELEASE:-11.8}
    command: [--max_connections=300]
    environment:
      MARIADB_ROOT_PASSWORD: *password
    ports: ["127.0.0.1::3306"]

  mysql:
    image: mysql:${ROWLINE_TEST_MYSQL_RELEASE:-8.4}
    command: [--max_connections=300]
    environment:
      MYSQL_ROOT_PASSWORD: *password
    ports: ["127.0.0.1::3306"]

  sqlserver:
    image: mcr.microsoft.com/mssql/server:${ROWLINE_TEST_SQLSERVER_RELEASE:-2022}-latest
    platform: linux/amd64
    environment:
      ACCEPT_EULA: "Y"
      MSSQL_PID: Developer
      MSSQL_SA_PASSWORD: *password
    ports: ["127.0.0.1::1433"]

  oracle:
    image: container-registry.oracle.com/database/free:latest
    environment:
      ORACLE_PWD: *password
    ports: ["127.0.0.1::1521"]
