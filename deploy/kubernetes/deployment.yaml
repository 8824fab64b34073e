apiVersion: apps/v1
kind: Deployment
metadata:
  name: nimatron
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: nimatron
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nimatron
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service would put NIMATRON_* variables of its own into the container.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: nimatron-server
          args: [--drain-seconds=15, --max-requests-per-second=2000]
          envFrom:
            - secretRef:
                name: nimatron
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9464
          # The probes use the metrics port, because they cannot speak TLS.
          startupProbe:
            grpc: { port: 9464, service: liveness }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            grpc: { port: 9464, service: liveness }
            timeoutSeconds: 5
          readinessProbe:
            grpc: { port: 9464 }
            periodSeconds: 2
          lifecycle:
            # Time for the pod to leave the Service before it stops taking connections.
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: "4", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
