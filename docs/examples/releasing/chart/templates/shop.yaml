apiVersion: v1
kind: Namespace
metadata:
  name: '{{ .Release.Namespace }}'
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: '{{ .Values.image }}-migrations:{{ .Values.version }}'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: '{{ .Values.image }}-web:{{ .Values.version }}'
          env:
            - name: PUBLIC_HOSTNAME
              value: '{{ .Values.hostname }}'
