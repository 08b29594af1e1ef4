package gate

import (
	"regexp"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
)

// A live read knows nothing of what a plan marks as sensitive, and may spell a principal with a path that the plan left out.

var principalInText = regexp.MustCompile(`(arn:[\w-]+:iam::\d+:)?(role|user)/[\w+=,.@/-]*\w`)

// hiddenPrincipals returns the roles and users that the plans name only in sensitive values, by kind and name.
func (r *run) hiddenPrincipals() map[string]bool {
	hidden := map[string]bool{}
	for _, u := range r.units {
		for text := range u.inventory.Hidden {
			if kind := iam.Parse(text).Kind; kind == iam.Role || kind == iam.User {
				hidden[kindAndName(text)] = true
			}
		}
	}
	for _, u := range r.units {
		for text := range u.inventory.Shown {
			if kind := iam.Parse(text).Kind; kind == iam.Role || kind == iam.User {
				delete(hidden, kindAndName(text))
			}
		}
	}
	return hidden
}

// kindAndName reduces an ARN, or its short form, to what all its spellings share: role/ops.
func kindAndName(principal string) string {
	return iam.Short(iam.Identity("arn:aws:iam::" + iam.AnyAccount + ":" + iam.Short(principal)))
}

// liveMasker is masker for what is said about a live read.
func (r *run) liveMasker(hidden map[string]bool) func(string) string {
	mask := r.masker()
	return func(text string) string {
		return mask(principalInText.ReplaceAllStringFunc(text, func(principal string) string {
			if hidden[kindAndName(principal)] {
				return masked
			}
			return principal
		}))
	}
}

// hideSpellings has the model conceal the live spellings of those principals too.
func hideSpellings(live *inventory.Inventory, hidden map[string]bool) {
	live.Hidden = map[string]bool{}
	hide := func(arn string) {
		if hidden[kindAndName(arn)] {
			live.Hidden[arn] = true
		}
	}
	for _, principal := range live.Principals {
		hide(principal.Before.ARN)
	}
	for _, entry := range live.Entries {
		hide(entry.Before.Principal)
	}
	for _, use := range live.Uses {
		hide(use.Before.Role)
	}
}
