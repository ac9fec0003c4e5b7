{{- if .Values.job.script }}
{{- /* A Job cannot be changed, so each revision of the release submits a new one. */}}
{{- $name := printf "%s-job-%d" .Release.Name .Release.Revision }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
data: {{ merge (dict "job.sh" .Values.job.script) .Values.job.files | toJson }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
spec:
  # A refusal or a deadlock would only happen again; job.retries covers a lost worker.
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "fujizuka.labels" (list . "submitter") | nindent 8 }}
    spec:
      {{- include "fujizuka.pod" . | nindent 6 }}
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        - name: submitter
          {{- include "fujizuka.container" . | nindent 10 }}
          workingDir: /work
          args:
            - run
            - --host=$(POD_IP)
            - --port=17355
            - --tls=/tls
            - --cluster={{ .Release.Name }}-workers:17355
            - --workers={{ .Values.workers.count }}
            - --wait={{ .Values.job.waitSeconds | int }}
            - --retries={{ .Values.job.retries }}
            - --json=result.json
            {{- range .Values.job.options }}
            - {{ toString . | replace "$" "$$" | toJson }}
            {{- end }}
            - /job/job.sh
          resources:
            requests: {cpu: 500m, memory: {{ .Values.job.memory | quote }}}
            limits: {memory: {{ .Values.job.memory | quote }}}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            - {name: job, mountPath: /job, readOnly: true}
            - {name: work, mountPath: /work}
      volumes: {{- include "fujizuka.volumes" . | nindent 8 }}
        - name: job
          configMap: {name: {{ $name }}}
        - name: work
          {{- with .Values.job.claim }}
          persistentVolumeClaim: {claimName: {{ quote . }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
{{- end }}
