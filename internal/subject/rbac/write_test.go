package rbac

import (
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/eks"
)

func TestARefusedCustomKindIsInDoubtOnlyIfARuleNamesItsGroup(t *testing.T) {
	for group, isInDoubt := range map[string]bool{"example.com": true, "other.com": false} {
		rules := &eks.RuleSet{Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{group}, Resources: []string{"mice"}, Verbs: []string{"create"}},
		}}
		runner := holder{rights: []held{{Right: newRight("maker", "", "group makers", rules, eks.Resource{})}}}
		object := &Object{kind: Kind{Name: "Mouse", Group: "example.com", Resource: "mouses", Guessed: true}}
		object.write = &write{verbs: []string{"create"}}
		if refused, _ := new(transition).attempt(runner, object); refused == nil || refused.Guessed != isInDoubt {
			t.Errorf("with a rule for %s: got %+v", group, refused)
		}
	}
}
