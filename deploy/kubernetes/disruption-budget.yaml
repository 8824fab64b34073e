apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nimatron
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: nimatron
