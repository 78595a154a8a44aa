# A small release with the labels and container names of GitLab's Helm chart, for the sandbox.
# It is not a working GitLab: the stand-ins run no image. The database and Redis are external.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gitlab-webservice-default
  labels: { app: webservice, release: gitlab }
spec:
  replicas: 2
  selector:
    matchLabels: { app: webservice, release: gitlab }
  template:
    metadata:
      labels: { app: webservice, release: gitlab }
    spec:
      initContainers:
        - name: dependencies
          image: registry.example.com/gitlab-webservice-ee:v18.8.4
      containers:
        - name: webservice
          image: registry.example.com/gitlab-webservice-ee:v18.8.4
          ports:
            # The chart uses 8080, which is often taken on the machine that runs the sandbox.
            - { name: http-webservice, containerPort: 18080 }
          readinessProbe:
            httpGet: { path: /-/readiness, port: http-webservice }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gitlab-sidekiq-all-in-1-v2
  labels: { app: sidekiq, release: gitlab }
spec:
  selector:
    matchLabels: { app: sidekiq, release: gitlab }
  template:
    metadata:
      labels: { app: sidekiq, release: gitlab }
    spec:
      initContainers:
        - name: dependencies
          image: registry.example.com/gitlab-sidekiq-ee:v18.8.4
      containers:
        - name: sidekiq
          image: registry.example.com/gitlab-sidekiq-ee:v18.8.4
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gitlab-gitaly
  labels: { app: gitaly, release: gitlab }
spec:
  serviceName: gitlab-gitaly
  selector:
    matchLabels: { app: gitaly, release: gitlab }
  template:
    metadata:
      labels: { app: gitaly, release: gitlab }
    spec:
      containers:
        - name: gitaly
          image: registry.example.com/gitaly:v18.8.4
---
apiVersion: batch/v1
kind: Job
metadata:
  name: gitlab-migrations-5b1e0c7
  labels: { app: migrations, release: gitlab }
spec:
  template:
    metadata:
      labels: { app: migrations, release: gitlab }
    spec:
      restartPolicy: OnFailure
      containers:
        - name: migrations
          image: registry.example.com/gitlab-toolbox-ee:v18.8.4
---
apiVersion: gitlab.com/v2beta1
kind: GitLab
metadata:
  name: gitlab
spec:
  version: 18.8.4
  probe:
    interval: 2s # Short, to watch it work. The default is 30s.
