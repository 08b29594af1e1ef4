package permission

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/needs"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// keyUse is something that has a component encrypt with customer keys.
type keyUse struct {
	fact.ClusterRef
	// of is what the keys are for, as the components' files spell it.
	of   needs.Data
	keys []iam.KeyRef
}

const ebsProvisioner = "ebs.csi.aws.com"

func readKeyUses(rd *reading.Reader) {
	reading.Record(rd, rd.Managed(cluster.Types...), func(s reading.Side) *keyUse {
		path := []string{"encryption_config", "provider", "key_arn"}
		return useOf(cluster.OwnRef(s), needs.Secrets, iam.KeyAt(s, s.Value(path...), path...))
	})
	reading.Record(rd, rd.Managed("kubernetes_storage_class", "kubernetes_storage_class_v1"),
		func(s reading.Side) *keyUse {
			if s.Value("storage_provisioner").Text() != ebsProvisioner {
				return nil
			}
			key := iam.KeyAt(s, s.Value("parameters", "kmsKeyId"), "parameters")
			return useOf(provider.Of(rd, s.Resource).Reaches, needs.Volumes, key)
		})
	reading.Record(rd, rd.Managed(provider.ManifestTypes...), readManifest)
}

func readManifest(s reading.Side) *keyUse {
	object := provider.Manifest(s)
	keyIn := func(value val.Value) iam.KeyRef { return iam.KeyAt(s, value, provider.ManifestArgument(s)) }
	switch kind := object.Get("kind").Text(); {
	case kind == "StorageClass" && object.Get("provisioner").Text() == ebsProvisioner:
		return useOf(provider.Of(s.Reader, s.Resource).Reaches, needs.Volumes,
			keyIn(object.Get("parameters", "kmsKeyId")))
	case kind == "EC2NodeClass":
		var keys []iam.KeyRef
		for _, device := range object.Get("spec", "blockDeviceMappings").Items() {
			keys = append(keys, keyIn(device.Get("ebs", "kmsKeyID")))
		}
		return useOf(provider.Of(s.Reader, s.Resource).Reaches, needs.NodeClassDisks, keys...)
	}
	return nil
}

func useOf(ref fact.ClusterRef, of needs.Data, keys ...iam.KeyRef) *keyUse {
	if keys = slices.DeleteFunc(keys, func(key iam.KeyRef) bool { return key == "" }); len(keys) == 0 {
		return nil
	}
	return &keyUse{ref, of, keys}
}

// usedKey is a key that something uses after the apply.
type usedKey struct {
	ref  iam.KeyRef
	user eks.Resource
	// wasUsed is true when something used it for the same before.
	wasUsed bool
}

func usedKeys[T any](changes []fact.Change[T], keysOf func(*T) []iam.KeyRef) (used []usedKey) {
	wasUsed, isListed := map[iam.KeyRef]bool{}, map[iam.KeyRef]bool{}
	for _, change := range changes {
		if change.Before != nil {
			for _, key := range keysOf(change.Before) {
				wasUsed[key] = true
			}
		}
	}
	for _, change := range changes {
		if change.After == nil {
			continue
		}
		for _, key := range keysOf(change.After) {
			if !isListed[key] {
				used, isListed[key] = append(used, usedKey{key, change.Resource, wasUsed[key]}), true
			}
		}
	}
	return used
}

// keyNeedsOf asks whether the keys that a component uses admit its role.
func (s *site) keyNeedsOf(r runner) (rows []eks.Need) {
	for _, need := range r.IAM.Keys {
		for _, key := range usedKeys(s.keyUses[s.cluster], func(use *keyUse) []iam.KeyRef {
			if use.of != need.Of {
				return nil
			}
			return use.keys
		}) {
			if !key.wasUsed || s.iam.AltersKey(key.ref) || s.isChanged(r) {
				rows = append(rows, s.keyRows(r, need, key, s.sessions(r))...)
			}
		}
	}
	return rows
}

// diskNeeds asks whether the keys of the node groups' disks admit Auto Scaling, which launches the nodes.
func (s *site) diskNeeds() (rows []eks.Need) {
	byRole := map[string][]fact.Change[compute.Group]{}
	var roles []string
	for _, change := range s.groups[s.cluster] {
		if last := cmp.Or(change.After, change.Before); len(last.DiskKeys) > 0 && last.ScalingRole != val.Hole {
			role := cmp.Or(last.ScalingRole, s.autoScalingRole())
			roles, byRole[role] = append(roles, role), append(byRole[role], change)
		}
	}
	for _, role := range slices.Compact(slices.Sorted(slices.Values(roles))) {
		own := Session{Permissions: iam.Permissions{Role: role}} // its own policy allows no key
		for _, key := range usedKeys(byRole[role], func(g *compute.Group) []iam.KeyRef { return g.DiskKeys }) {
			if key.wasUsed && !s.iam.AltersKey(key.ref) {
				continue
			}
			component, need := needs.ThatEncrypts(needs.GroupDisks)
			r := runner{Component: component, roles: pair[string]{role, role}}
			rows = append(rows, s.keyRows(r, need, key, pair[Session]{own, own})...)
		}
	}
	return rows
}

func (s *site) autoScalingRole() string {
	core := s.cluster.Core
	return iamarn.ARN{
		Partition: cmp.Or(iamarn.Parse(core.After.Role).Partition, "aws"), Kind: iamarn.Role,
		Account: cmp.Or(core.Account, iamarn.AnyAccount),
		Path:    "/aws-service-role/autoscaling.amazonaws.com/", Name: "AWSServiceRoleForAutoScaling",
	}.String()
}

const grantElsewhere = "the key may have a grant that no plan shows"

func (s *site) keyRows(r runner, need needs.Key, used usedKey, sessions pair[Session]) []eks.Need {
	keys := bothSides(func(isAfter bool) iam.Key { return s.iam.Key(used.ref, isAfter) })
	owner, account := iam.AccountOf(keys.after.ARN), iamarn.Parse(sessions.after.Role).Account
	isForeign := owner != account && owner != iamarn.AnyAccount && account != iamarn.AnyAccount
	if keys.after.IsGone || isForeign && need.Of == needs.GroupDisks { // only a grant can admit Auto Scaling there
		return nil
	}
	if need.ByGrant {
		sessions.before.Permissions = s.unlimited(sessions.before)
		sessions.after.Permissions = s.unlimited(sessions.after)
	}
	d := demand{
		Actions: need.Actions, sessions: sessions, applies: pair[bool]{used.wasUsed && r.roles.before != "", true},
		guards: pair[*iam.Document]{&keys.before.Document, &keys.after.Document},
	}
	if !d.isInUse(r) || r.borrows && r.onlyKeeps && !isServed([]demand{d}) {
		return nil
	}
	if !used.wasUsed {
		r.user = used.user
	}
	rows := s.rows(r, d)
	for i := range rows {
		row := &rows[i]
		if need.Of == needs.GroupDisks && row.After != eks.Met && row.Obstacle != eks.Denied {
			row.User, row.Blame = used.user, blaming(eks.NotAdmitted, keys.after.Document)
		}
		mayHaveGrant := need.ByGrant || need.Of == needs.GroupDisks && !used.wasUsed && !keys.after.IsNew
		if mayHaveGrant && row.Obstacle != eks.Denied {
			row.Doubt = grantElsewhere
		}
	}
	return rows
}

// unlimited gives a role a policy that allows every use of a key, so that only the key's own word counts.
func (s *site) unlimited(session Session) iam.Permissions {
	const everything = `{"Statement": {"Effect": "Allow", "Action": "kms:*", "Resource": "*"}}`
	policy := s.iam.Document(eks.InlinePolicy, eks.IAMPolicy{Holding: fact.HeldBy(nobody)}, "", val.String(everything))
	return iam.Permissions{Role: session.Role, Own: []iam.Document{policy}}
}
