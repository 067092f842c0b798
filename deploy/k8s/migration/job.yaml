# Apply it with the services, in any order: a new release waits for its schema, and an old one works on the new schema.
apiVersion: batch/v1
kind: Job
metadata:
  name: citeproof-migrate
spec:
  backoffLimit: 10
  # A Job cannot be changed, so a finished one makes way for the next release's.
  ttlSecondsAfterFinished: 300
  template:
    metadata:
      labels: {app.kubernetes.io/part-of: citeproof, app.kubernetes.io/name: migrate}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # Each image brings its own service's migrations and its libraries'. They take turns under a lock.
      containers:
        - &migrate
          name: admission
          image: citeproof-admission
          command: [python, -m, citeproof_runtime.migrations]
          env:
            - name: CITEPROOF_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: citeproof, key: CITEPROOF_DATABASE_URL}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
        - {<<: *migrate, name: gather, image: citeproof-gather}
        - {<<: *migrate, name: verify, image: citeproof-verify}
        - {<<: *migrate, name: synthesize, image: citeproof-synthesize}
        - {<<: *migrate, name: publish, image: citeproof-publish}
