# Two replicas on one Redis. Set the image and the host, and first create the Secret:
#   kubectl create secret generic awx-policy-bot --from-env-file=.env
apiVersion: apps/v1
kind: Deployment
metadata:
  name: awx-policy-bot
spec:
  replicas: 2
  selector:
    matchLabels: {app: awx-policy-bot}
  template:
    metadata:
      labels: {app: awx-policy-bot}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: app
          image: registry.example.com/awx-policy-bot:0.1.0
          envFrom:
            - secretRef: {name: awx-policy-bot}
          env:
            - {name: REDIS_URL, value: "redis://awx-policy-redis:6379"}
            - {name: SHUTDOWN_SECONDS, value: "25"}
          ports:
            - {name: http, containerPort: 3000}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 15
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp} # helm's copy of a chart
      volumes:
        - name: scratch
          emptyDir: {sizeLimit: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: awx-policy-bot
spec:
  selector: {app: awx-policy-bot}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# Only the webhook path is public. /metrics and /healthz stay inside the cluster.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: awx-policy-bot
spec:
  tls:
    - {hosts: [bot.example.com], secretName: awx-policy-bot-tls}
  rules:
    - host: bot.example.com
      http:
        paths:
          - path: /api/github/webhooks
            pathType: Exact
            backend:
              service: {name: awx-policy-bot, port: {name: http}}
---
# It needs no volume: when it comes back empty, a sweep finds the reviews that are owed.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: awx-policy-redis
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: awx-policy-redis}
  template:
    metadata:
      labels: {app: awx-policy-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7-alpine
          args: [--save, "", --maxmemory-policy, noeviction]
          readinessProbe:
            tcpSocket: {port: 6379}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: awx-policy-redis
spec:
  selector: {app: awx-policy-redis}
  ports:
    - {port: 6379}
---
# Whoever can write to Redis can forge a press of "Accept risk". If your network plugin does not enforce
# policies, give Redis a password and put it in REDIS_URL.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: awx-policy-redis
spec:
  podSelector:
    matchLabels: {app: awx-policy-redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: awx-policy-bot}
