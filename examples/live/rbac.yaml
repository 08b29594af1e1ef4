# Lets the group eksgate read aws-auth. A cluster in API mode does not need it.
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
---
# Lets it see rights and the roles of pods too. Without this, eksgate says what it could not read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: eksgate
rules:
  - apiGroups: [""]
    resources: [namespaces, serviceaccounts]
    verbs: [list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: eksgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: eksgate
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: eksgate
