apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: citeproof-models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 5Gi}
