{{/* The labels of a component's pods. Cluster Bootstrap selects workers by the last two. */}}
{{- define "fujizuka.labels" -}}
app.kubernetes.io/name: fujizuka
app.kubernetes.io/instance: {{ (index . 0).Release.Name | quote }}
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "fujizuka.pod" -}}
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "fujizuka.container" -}}
image: {{ .Values.image | quote }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
env:
  - name: POD_IP
    valueFrom: {fieldRef: {fieldPath: status.podIP}}
{{- end }}

{{- define "fujizuka.volumes" -}}
- name: tls
  secret:
    secretName: {{ required "Set tlsSecret to a Secret made from the directory of 'fujizuka certificates'" .Values.tlsSecret | quote }}
    defaultMode: 288 # r--r-----
- name: tmp
  emptyDir: {}
{{- end }}
