# Workers list their namespace's pods to find each other, and need nothing else of the API.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}-worker
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Release.Name }}-worker
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name }}-worker
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name }}-worker}
subjects:
  - {kind: ServiceAccount, name: {{ .Release.Name }}-worker, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name | quote }}
spec:
  podSelector: &release
    matchLabels:
      app.kubernetes.io/name: fujizuka
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  policyTypes: [Ingress]
  ingress:
    - from: [podSelector: *release]
      ports: [port: 17355]
    - from:
        - podSelector:
            matchLabels: {{- include "fujizuka.labels" (list . "worker") | nindent 14 }}
      ports: [port: 7626]
    {{- with .Values.metricsFrom }}
    - from: {{ toJson . }}
      ports: [port: 9464]
    {{- end }}
