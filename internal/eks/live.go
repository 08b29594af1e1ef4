package eks

// LivePart is a part of a live read that can fail, or be skipped, by itself.
type LivePart string

// The parts.
const (
	LiveEntries         LivePart = "access-entries"
	LiveAddons          LivePart = "addons"
	LiveAWSAuth         LivePart = "aws-auth"
	LiveBudgets         LivePart = "disruption-budgets"
	LiveIAM             LivePart = "iam"
	LiveInsights        LivePart = "insights"
	LiveInterfaces      LivePart = "interfaces"
	LiveNetwork         LivePart = "network"
	LiveNodes           LivePart = "nodes"
	LivePodIdentities   LivePart = "pod-identities"
	LivePolicies        LivePart = "policies"
	LiveRBAC            LivePart = "rbac"
	LiveServiceAccounts LivePart = "service-accounts"
	LiveUpdates         LivePart = "updates"
)

// LiveParts lists them all, and KubernetesParts those that come from a cluster's own endpoint.
var (
	LiveParts = []LivePart{
		LiveEntries, LiveAddons, LiveAWSAuth, LiveBudgets, LiveIAM, LiveInsights, LiveInterfaces, LiveNetwork,
		LiveNodes, LivePodIdentities, LivePolicies, LiveRBAC, LiveServiceAccounts, LiveUpdates,
	}
	KubernetesParts = []LivePart{LiveAWSAuth, LiveBudgets, LiveRBAC, LiveServiceAccounts}
)
