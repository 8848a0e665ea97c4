# Slots, memory and the time limit follow from `resources`. For GPUs, copy this under another name, add
# `nvidia.com/gpu: 1` to the limits, and add `--device, gpu` to the arguments.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiln-worker
spec:
  selector:
    matchLabels: {app: kiln-worker}
  template:
    metadata:
      labels: {app: kiln-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Longer than --grace-seconds, to leave time for handing tasks back.
      terminationGracePeriodSeconds: 330
      securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: worker
          image: kiln-worker
          args: [--grace-seconds, "300", --name, $(NODE)]
          env:
            - {name: KILN_SERVER, value: "kiln:7480"}
            - {name: KILN_TLS_CA, value: /tls/ca.crt}
            - {name: KILN_TOKEN, valueFrom: {secretKeyRef: {name: kiln-tokens, key: worker}}}
            # So that `kiln cache purge --worker` can name a bad machine.
            - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          # The file appears once the test picture has been drawn.
          startupProbe:
            exec: {command: [test, -e, /tmp/kiln-healthy]}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            exec: {command: [sh, -c, "find /tmp/kiln-healthy -mmin -1 | grep -q ."]}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {cpu: "4", memory: 8Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: cache, mountPath: /var/lib/kiln}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tls, secret: {secretName: kiln-tls, items: [{key: ca.crt, path: ca.crt}]}}
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
