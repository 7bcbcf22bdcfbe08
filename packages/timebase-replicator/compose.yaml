# The replicator and a TimescaleDB, for a TimeBase that is already running:
#   TIMEBASE_HOST=timebase.example.com POSTGRES_PASSWORD=... docker compose up --build
# This file has not been run yet: the project's own CI machine has no Docker engine.
services:
  timescale:
    image: timescale/timescaledb:2.19.3-pg17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["timescale:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that first sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 2s
      retries: 30

  replicator:
    build:
      context: ../..
      dockerfile: packages/timebase-replicator/Dockerfile
    restart: unless-stopped
    read_only: true
    environment:
      TIMEBASE_HOST: ${TIMEBASE_HOST:?name the TimeBase server}
      TIMEBASE_HTTP_PORT: ${TIMEBASE_HTTP_PORT:-}
      TIMEBASE_USERNAME: ${TIMEBASE_USERNAME:-}
      TIMEBASE_PASSWORD: ${TIMEBASE_PASSWORD:-}
      TIMEBASE_STREAMS_FOR_REPLICATION: ${TIMEBASE_STREAMS_FOR_REPLICATION:-*}
      TIMEBASE_AUTO_DISCOVERY: "true"
      POSTGRES_HOST: timescale
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
      METRICS_PORT: "9464"
    ports: ["127.0.0.1:9464:9464"]
    depends_on:
      timescale:
        condition: service_healthy

volumes:
  timescale:
