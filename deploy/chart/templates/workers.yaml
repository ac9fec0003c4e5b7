apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-workers
spec:
  replicas: {{ .Values.workers.count }}
  # Two builds cannot run a job together.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "fujizuka.labels" (list . "worker") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "fujizuka.labels" (list . "worker") | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      {{- include "fujizuka.pod" . | nindent 6 }}
      serviceAccountName: {{ .Release.Name }}-worker
      nodeSelector: {{ toJson .Values.workers.nodeSelector }}
      tolerations: {{ toJson .Values.workers.tolerations }}
      containers:
        - name: worker
          {{- include "fujizuka.container" . | nindent 10 }}
          args:
            - worker
            - --host=$(POD_IP)
            - --tls=/tls
            - --kubernetes={{ .Release.Name }}
            - --quorum={{ .Values.workers.count }}
            - --threads={{ .Values.workers.threads }}
            - --metrics-port=9464
            - --verbose
          ports:
            - {name: cluster, containerPort: 17355}
            - {name: management, containerPort: 7626}
            - {name: metrics, containerPort: 9464}
          resources:
            requests: {cpu: {{ .Values.workers.threads }}, memory: {{ .Values.workers.memory | quote }}}
            limits: {memory: {{ .Values.workers.memory | quote }}}
          readinessProbe:
            httpGet: {path: /ready, port: management}
            periodSeconds: 5
            timeoutSeconds: 5
          # Two minutes: a long collection must not kill a pod that holds a run.
          livenessProbe:
            httpGet: {path: /alive, port: management}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes: {{- include "fujizuka.volumes" . | nindent 8 }}
---
# Its name resolves to each worker's own address, which is the only one that Pekko answers to.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-workers
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "fujizuka.labels" (list . "worker") | nindent 4 }}
  ports:
    - {name: cluster, port: 17355}
    - {name: metrics, port: 9464}
