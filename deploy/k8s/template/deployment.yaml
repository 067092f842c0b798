apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  # No `replicas`: KEDA owns the count.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  progressDeadlineSeconds: 1800
  selector:
    matchLabels: {app.kubernetes.io/part-of: citeproof}
  template:
    metadata:
      labels: {app.kubernetes.io/part-of: citeproof}
    spec:
      automountServiceAccountToken: false
      # Service links would fill the environment with CITEPROOF_* variables.
      enableServiceLinks: false
      # The preStop wait, CITEPROOF_DRAIN_SECONDS for requests and again for stages, and the last export of telemetry.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/part-of: citeproof}
      containers:
        - name: service
          image: citeproof
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: citeproof, optional: true}
          env:
            - name: CITEPROOF_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: citeproof, key: CITEPROOF_DATABASE_URL}
            - name: CITEPROOF_BROKER_URL
              valueFrom:
                secretKeyRef: {name: citeproof, key: CITEPROOF_BROKER_URL}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: OTEL_RESOURCE_ATTRIBUTES
              value: service.instance.id=$(POD_NAME)
          # A service opens its port once it has the database, the migration and the broker.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
            failureThreshold: 2
          # Not /readyz: a restart does not mend an outage of the database or the broker.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 3
          lifecycle:
            # The ingress goes on sending requests for a moment after a pod is told to stop.
            preStop:
              sleep: {seconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 8Gi}
