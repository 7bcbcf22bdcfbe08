# A stream in three shares. Positions are in the target database, so the pods keep no disk. Needs dags.yaml.
apiVersion: v1
kind: Service
metadata:
  name: rowline-stream
spec:
  clusterIP: None
  selector: { app: rowline-stream }
  ports:
    - { name: metrics, port: 9464 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rowline-stream
spec:
  serviceName: rowline-stream
  # The same number as in --shard below. Do not scale it alone: see docs/production.md.
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: rowline-stream }
  template:
    metadata:
      labels: { app: rowline-stream }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - name: dags
          configMap: { name: rowline-dags }
        - name: state
          emptyDir: {}
      containers:
        - name: rowline
          image: registry.example.com/rowline:latest
          envFrom:
            - secretRef: { name: rowline }
          volumeMounts:
            - { name: dags, mountPath: /etc/rowline, readOnly: true }
            - { name: state, mountPath: /var/lib/rowline }
          resources:
            requests: { cpu: 500m, memory: 192Mi }
            limits: { memory: 512Mi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
          args:
            [
              run,
              /etc/rowline/stream.yaml,
              --shard,
              $(SHARD)/3,
              --metrics-port,
              "9464",
              --metrics-host,
              0.0.0.0,
            ]
          ports:
            - { name: metrics, containerPort: 9464 }
          readinessProbe:
            httpGet: { path: /health, port: metrics }
