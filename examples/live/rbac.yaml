# Lets the group eksgate read aws-auth, and nothing else. A cluster in API mode does not need it.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: eksgate
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [aws-auth]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: eksgate
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: eksgate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: eksgate
