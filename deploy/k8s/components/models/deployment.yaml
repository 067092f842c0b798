apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  template:
    spec:
      initContainers:
        - name: models
          image: citeproof
          command: [python, -m, citeproof_models.local]
          envFrom:
            - configMapRef: {name: citeproof, optional: true}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: models, mountPath: /cache}
      containers:
        - name: service
          volumeMounts:
            - {name: models, mountPath: /cache, readOnly: true}
      volumes:
        - name: models
          emptyDir: {sizeLimit: 2Gi}
