package rbac

import (
	"slices"
	"strings"
	"sync"
)

// Kind is a kind of Kubernetes object, with the names by which RBAC and kubectl know it.
type Kind struct {
	Name, Group, Resource, Short string
	ClusterWide                  bool
	// Guessed is true for a custom kind, whose resource is taken to be its plural.
	Guessed bool
}

// builtinKinds lists each API group's kinds as KIND[/SHORT NAME]. Those that live in no namespace follow the bar.
var builtinKinds = map[string]string{
	"": "ConfigMap/cm Endpoints/ep Event/ev LimitRange/limits PersistentVolumeClaim/pvc Pod/po " +
		"ReplicationController/rc " +
		"ResourceQuota/quota Secret Service/svc ServiceAccount/sa | Namespace/ns Node/no PersistentVolume/pv",
	"admissionregistration.k8s.io": "| MutatingWebhookConfiguration ValidatingAdmissionPolicy " +
		"ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
	"apiextensions.k8s.io":   "| CustomResourceDefinition/crd",
	"apiregistration.k8s.io": "| APIService",
	"apps":                   "ControllerRevision DaemonSet/ds Deployment/deploy ReplicaSet/rs StatefulSet/sts |",
	"autoscaling":            "HorizontalPodAutoscaler/hpa |",
	"batch":                  "CronJob/cj Job |",
	"certificates.k8s.io":    "| CertificateSigningRequest/csr",
	"coordination.k8s.io":    "Lease |",
	"discovery.k8s.io":       "EndpointSlice |",
	"networking.k8s.io":      "Ingress/ing NetworkPolicy/netpol | IngressClass",
	"node.k8s.io":            "| RuntimeClass",
	"policy":                 "PodDisruptionBudget/pdb |",
	rbacGroup:                "Role RoleBinding | ClusterRole ClusterRoleBinding",
	"scheduling.k8s.io":      "| PriorityClass/pc",
	"storage.k8s.io":         "| CSIDriver StorageClass/sc",
}

const rbacGroup = "rbac.authorization.k8s.io"

// kindsByName holds each built-in kind under its singular, plural and short names, in lower case.
var kindsByName = sync.OnceValue(func() map[string]Kind {
	kinds := map[string]Kind{}
	for group, list := range builtinKinds {
		words := strings.Fields(list)
		bar := slices.Index(words, "|")
		for i, word := range slices.Delete(words, bar, bar+1) {
			name, short, _ := strings.Cut(word, "/")
			kind := Kind{Name: name, Group: group, Resource: plural(name), Short: short, ClusterWide: i >= bar}
			kinds[strings.ToLower(name)], kinds[kind.Resource], kinds[short] = kind, kind, kind
		}
	}
	delete(kinds, "")
	return kinds
})

// KindNamed finds a built-in kind by any name that kubectl takes.
func KindNamed(name string) (Kind, bool) {
	kind, ok := kindsByName()[strings.ToLower(name)]
	return kind, ok
}

// kindOf returns the kind of a manifest. Without a namespace, a custom one is taken to be cluster-wide.
func kindOf(apiVersion, name string, hasNamespace bool) Kind {
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group = ""
	}
	if kind, ok := KindNamed(name); ok && kind.Group == group {
		return kind
	}
	return Kind{Name: name, Group: group, Resource: plural(name), ClusterWide: !hasNamespace, Guessed: true}
}

func plural(kind string) string {
	switch kind = strings.ToLower(kind); {
	case kind == "endpoints":
		return kind
	case strings.HasSuffix(kind, "s"):
		return kind + "es"
	case strings.HasSuffix(kind, "y") && !strings.HasSuffix(kind, "ay"):
		return strings.TrimSuffix(kind, "y") + "ies"
	}
	return kind + "s"
}
