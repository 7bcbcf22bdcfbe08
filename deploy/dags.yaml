# The DAG files of indexed-job.yaml and statefulset.yaml. Their passwords come from a Secret:
#   kubectl create secret generic rowline --from-env-file=passwords.env
apiVersion: v1
kind: ConfigMap
metadata:
  name: rowline-dags
data:
  load.yaml: |
    jobContext:
      jobId: orders-load
      otherProperties:
        source: { username: rowline_reader, password: "${SOURCE_PASSWORD}" }
        target: { username: rowline_writer, password: "${TARGET_PASSWORD}" }
      # A file would go with the pod.
      dlqConfig: { type: table }
    dag:
      - id: read
        commandName: jdbcsource
        config:
          jdbcUrl: jdbc:postgresql://shop-db:5432/shop
          credentialId: source
          query: SELECT * FROM orders
          partitionColumn: id
        outputs: [write]
      - id: write
        commandName: jdbcsink
        config:
          jdbcUrl: jdbc:postgresql://warehouse-db:5432/warehouse
          credentialId: target
          tableName: orders
          # A load has no position, so a restarted shard sends its whole share again.
          writeMode: UPSERT
          upsertKeyColumns: id
  stream.yaml: |
    jobContext:
      jobId: events-stream
      otherProperties:
        source: { username: rowline_reader, password: "${SOURCE_PASSWORD}" }
        target: { username: rowline_writer, password: "${TARGET_PASSWORD}" }
      metricTags: { pipeline: events }
    dag:
      - id: read
        commandName: jdbcsource
        config:
          jdbcUrl: jdbc:postgresql://shop-db:5432/shop
          credentialId: source
          query: SELECT * FROM events WHERE id > :watermark ORDER BY id
          watermarkColumn: id
          pollIntervalMs: 1000
          partitionColumn: id
        outputs: [write]
      - id: write
        commandName: jdbcsink
        config:
          jdbcUrl: jdbc:postgresql://warehouse-db:5432/warehouse
          credentialId: target
          tableName: events
