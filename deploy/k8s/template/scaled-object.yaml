# Lag counts the messages that wait and those in hand, so `lagThreshold` is the work that one replica should have.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: citeproof
spec:
  scaleTargetRef:
    name: citeproof
  minReplicaCount: 2
  maxReplicaCount: 10
  pollingInterval: 15
