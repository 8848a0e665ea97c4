# Two daemons behind one name. docs/containers.md lists the secrets that they need.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiln-daemon
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app: kiln-daemon}
  template:
    metadata:
      labels: {app: kiln-daemon}
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service would set variables that start with KILN_.
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: daemon
          image: kiln-daemon
          args: [--tls-cert, /tls/tls.crt, --tls-key, /tls/tls.key, --max-size, "500",
                 --public-url, "https://render.example:7481"]
          envFrom:
            - secretRef: {name: kiln-storage}
          ports:
            - {name: grpc, containerPort: 7480}
            - {name: http, containerPort: 7481}
          startupProbe:
            httpGet: {path: /livez, port: http, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 60
          # A database that is down is no reason to restart a daemon, only to send it no calls.
          livenessProbe:
            httpGet: {path: /livez, port: http, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /healthz, port: http, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # So that the Service has dropped it before it stops.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 4Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: scratch, mountPath: /var/lib/kiln}
      volumes:
        - {name: tls, secret: {secretName: kiln-tls}}
        - {name: scratch, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: kiln
  labels: {app: kiln-daemon}
spec:
  selector: {app: kiln-daemon}
  ports:
    - {name: grpc, port: 7480}
    - {name: http, port: 7481}
---
# The way in from outside the cluster. Point the name in --public-url at its address.
apiVersion: v1
kind: Service
metadata:
  name: kiln-outside
spec:
  type: LoadBalancer
  # Add the addresses of your studio and its CI.
  loadBalancerSourceRanges: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]
  selector: {app: kiln-daemon}
  ports:
    - {name: grpc, port: 7480}
    - {name: http, port: 7481}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kiln-daemon
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: kiln-daemon}
