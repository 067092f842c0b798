# Stands in for KEDA's own definition while manifests are checked: only the fields used here, each as KEDA names it.
# KEDA takes any key in a trigger's metadata; listing them makes a misspelt one an error.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scaledobjects.keda.sh
spec:
  group: keda.sh
  scope: Namespaced
  names: {kind: ScaledObject, plural: scaledobjects}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [scaleTargetRef, triggers]
              properties:
                scaleTargetRef:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                minReplicaCount: {type: integer}
                maxReplicaCount: {type: integer}
                pollingInterval: {type: integer}
                triggers:
                  type: array
                  items:
                    type: object
                    required: [type, metadata]
                    properties:
                      type: {type: string, enum: [nats-jetstream, cpu]}
                      metricType: {type: string, enum: [Utilization, AverageValue, Value]}
                      metadata:
                        type: object
                        properties:
                          natsServerMonitoringEndpoint: {type: string}
                          account: {type: string}
                          stream: {type: string}
                          consumer: {type: string}
                          lagThreshold: {type: string}
                          value: {type: string}
