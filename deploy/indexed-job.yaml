# A load in four shares, each in a pod of its own. Needs dags.yaml.
apiVersion: batch/v1
kind: Job
metadata:
  name: rowline-load
spec:
  completionMode: Indexed
  # The same number as in --shard below.
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{ type: DisruptionTarget }]
      # A bad DAG fails in every share, however often it is tried.
      - action: FailJob
        onExitCodes: { operator: In, values: [2] }
      # The share finished, with dead letters. Running it again would only repeat them.
      - action: FailIndex
        onExitCodes: { operator: In, values: [3] }
  template:
    spec:
      restartPolicy: Never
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
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          args: [run, /etc/rowline/load.yaml, --shard, $(SHARD)/4]
