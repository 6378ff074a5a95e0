# Set the image, the bucket and the host name, and create the token:
#   kubectl create secret generic storybook-mcp --from-literal=token="$(openssl rand -hex 32)"
# Then point your Ingress or Gateway at the Service.
apiVersion: v1
kind: ServiceAccount
metadata:
  # Give it s3:GetObject and s3:ListBucket, through EKS Pod Identity or a role annotation.
  name: storybook-mcp
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storybook-mcp
spec:
  replicas: 3
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  selector:
    matchLabels: { app: storybook-mcp }
  template:
    metadata:
      labels: { app: storybook-mcp }
    spec:
      serviceAccountName: storybook-mcp
      # Kubernetes would otherwise set STORYBOOK_MCP_* variables of its own, after the Service's name.
      enableServiceLinks: false
      # Longer than the drain time and the request timeout together.
      terminationGracePeriodSeconds: 45
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: storybook-mcp }
      containers:
        - name: server
          image: registry.example.com/storybook-mcp-self-host:latest
          env:
            - { name: STORYBOOK_MCP_SOURCE, value: "s3://design-system/storybooks" }
            - { name: AWS_REGION, value: us-east-1 }
            - { name: STORYBOOK_MCP_ALLOWED_HOSTS, value: "design.example.com,storybook-mcp" }
            - { name: STORYBOOK_MCP_CACHED_MIB, value: "128" }
            - { name: STORYBOOK_MCP_DRAIN_SECONDS, value: "10" }
            - name: STORYBOOK_MCP_TOKEN
              valueFrom:
                secretKeyRef: { name: storybook-mcp, key: token }
          ports:
            - { name: http, containerPort: 6007 }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 10
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Service
metadata:
  name: storybook-mcp
spec:
  selector: { app: storybook-mcp }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: storybook-mcp
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: storybook-mcp }
