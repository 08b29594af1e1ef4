package rbac

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

const (
	masters       = "system:masters"
	authenticated = "system:authenticated"
)

// held is a right with where it comes from. For an access policy, the subject and the binding are empty.
type held struct {
	eks.Right
	subject subject
	binding key
}

// holder is a principal as the API server sees it on one side.
type holder struct {
	subjects []subject
	rights   []held
	unlisted []eks.Right
}

func (h holder) listed() []eks.Right {
	var rights []eks.Right
	for _, one := range h.rights {
		rights = append(rights, one.Right)
	}
	return rights
}

func (h holder) isAdmin() bool {
	return slices.ContainsFunc(h.rights, func(r held) bool {
		return r.ClusterWide && !r.Doubtful && slices.Contains(r.Can, everything)
	})
}

func newRight(role, reach, via string, rules *eks.RuleSet, source eks.Resource) eks.Right {
	return eks.Right{
		Role: role, Scope: cmp.Or(reach, "cluster"), Via: via, ClusterWide: reach == "", Namespaces: cmp.Or(reach, "*"),
		Can: rules.Can, Known: !rules.Partial && reach != unknown, Plan: source.Plan, Address: source.Address,
		Grounds: eks.Grounds{Rules: rules, Reach: reach},
	}
}

func doubted(right eks.Right) eks.Right {
	right.Doubtful, right.Known = true, false
	return right
}

func (s *snapshot) anything(via string) eks.Right {
	return doubted(newRight("unknown", "", via, s.sets.of(eks.RuleSet{Partial: true}), eks.Resource{}))
}

// holderOf resolves the rights of a principal. Nodes have an authorizer of their own, which is left out.
func (s *snapshot) holderOf(p *eks.Principal) (h holder) {
	access := p.Before
	if s.isAfter {
		access = p.After
	}
	if access.Level == eks.UnknownLevel || access.GroupsUnknown {
		h.unlisted = append(h.unlisted, s.anything("unknown"))
	}
	if access.Via == eks.NoRoute {
		return h
	}
	var grant eks.Resource
	var isPresumed bool
	if i := slices.IndexFunc(p.Grants, func(g eks.Grant) bool { return g.Kind == access.Via }); i >= 0 {
		grant, isPresumed = p.Grants[i].Resource, p.Grants[i].Presumed
	}
	if access.Via == eks.ViaCreator {
		h.rights = append(h.rights, held{
			Right: newRight("cluster-admin", "", string(eks.ViaCreator), s.sets.listed("everything"), grant),
		})
	}
	if access.Level != eks.Node {
		s.addPolicies(&h, p, access.Policies, isPresumed)
	}
	username := strings.ReplaceAll(Username(p, access), "{{AccountID}}", p.Account)
	for _, group := range access.Groups {
		h.subjects = append(h.subjects, subject{rbacv1.GroupKind, group})
	}
	h.subjects = append(h.subjects, subject{rbacv1.UserKind, username})
	for _, one := range append(slices.Clone(h.subjects), subject{rbacv1.GroupKind, authenticated}) {
		s.addBound(&h, one, grant, false)
	}
	for _, name := range s.usersLike(username) {
		s.addBound(&h, subject{rbacv1.UserKind, name}, grant, true)
	}
	h.unlisted = append(h.unlisted,
		newRight("system:basic-user", "", "group "+authenticated, s.sets.listed("signed-in"), eks.Resource{}))
	if len(s.open) > 0 {
		h.unlisted = append(h.unlisted, s.openRights()...)
	}
	return h
}

// Username returns the name that Kubernetes knows a principal by. It may hold placeholders such as {{SessionName}}.
func Username(p *eks.Principal, access eks.Access) string {
	arn := iamarn.Parse(p.ARN)
	if access.Username == "" && access.Via == eks.ViaEntry && arn.Kind == iamarn.Role {
		return "arn:" + arn.Partition + ":sts::" + arn.Account + ":assumed-role/" + arn.Name + "/{{SessionName}}"
	}
	return cmp.Or(access.Username, p.ARN)
}

func (s *snapshot) addPolicies(h *holder, p *eks.Principal, policies []eks.AccessPolicy, isDoubtful bool) {
	for _, policy := range policies {
		var source eks.Resource
		if i := slices.IndexFunc(p.Associations, func(a eks.Association) bool {
			return a.Policy.ARN == policy.ARN
		}); i >= 0 {
			source = p.Associations[i].Resource
		}
		reaches := map[string][]string{"cluster": {""}, "namespace": policy.Namespaces, "": {unknown}}[policy.Scope]
		for _, reach := range reaches {
			right := newRight(policy.Name, reach, eks.ViaPolicy, s.sets.policyRules(policy.Name), source)
			right.Vacant = right.Known && !right.ClusterWide && (s.surveyed || s.held[namespaceKey(reach)] != nil) &&
				!s.hasNamespace(reach)
			if isDoubtful {
				right = doubted(right)
			}
			h.rights = append(h.rights, held{Right: right})
		}
	}
}

func (s *snapshot) addBound(h *holder, one subject, grant eks.Resource, isDoubtful bool) {
	via := strings.ToLower(one.kind) + " " + one.name
	if one == (subject{rbacv1.GroupKind, masters}) {
		h.rights = append(h.rights, held{
			Right: newRight("cluster-admin", "", via, s.sets.listed("everything"), grant), subject: one,
		})
		return
	}
	for _, k := range s.bound[one] {
		switch right := s.rightOf(k, via); {
		case s.object(k).binding.isDefault:
			h.unlisted = append(h.unlisted, right)
		case isDoubtful:
			h.rights = append(h.rights, held{doubted(right), one, k})
		default:
			h.rights = append(h.rights, held{right, one, k})
		}
	}
}

func (s *snapshot) rightOf(binding key, via string) eks.Right {
	ref := s.object(binding).binding.role
	role := s.resolve(ref)
	right := newRight(ref.name, binding.namespace, via, role.rules, s.held[binding].Holder())
	right.RolePlan, right.RoleAddress = role.source.Plan, role.source.Address
	return right
}

// openRights gives what anyone may hold through bindings whose subjects are unknown. Many are taken as one.
func (s *snapshot) openRights() []eks.Right {
	const most = 8
	if len(s.open) > most {
		return []eks.Right{s.anything("unknown")}
	}
	var rights []eks.Right
	for _, k := range s.open {
		rights = append(rights, doubted(s.rightOf(k, "unknown")))
	}
	return rights
}

var placeholder = regexp.MustCompile(`\{\{\w+\}\}`)

// usersLike lists the bound usernames that some session of a principal would have.
func (s *snapshot) usersLike(username string) []string {
	if len(s.users) == 0 || !strings.Contains(username, "{{") {
		return nil
	}
	parts := placeholder.Split(username, -1)
	var names []string
	first, _ := slices.BinarySearch(s.users, parts[0])
	for _, name := range s.users[first:] {
		if !strings.HasPrefix(name, parts[0]) {
			break
		}
		if name != username && strings.HasSuffix(name, parts[len(parts)-1]) {
			names = append(names, name)
		}
	}
	return names
}
