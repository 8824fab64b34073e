apiVersion: v1
kind: Service
metadata:
  name: nimatron
spec:
  selector:
    app.kubernetes.io/name: nimatron
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
