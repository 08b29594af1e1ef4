package eks

import "github.com/eksgate/eksgate/internal/tf/op"

// Coverage counts every change to a managed resource once: as judged, as unrelated to any cluster, or as not judged.
type Coverage struct {
	Changes   int         `json:"changes"`
	Judged    int         `json:"judged"`
	Unrelated int         `json:"unrelated"`
	NotJudged []NotJudged `json:"not_judged"`
	// Unseen names what was knowingly not looked at, such as a part of the account that live.skip leaves out.
	Unseen []string `json:"unseen"`
}

// NotJudged is a change that may bear on a cluster, in a way that eksgate could not tell.
type NotJudged struct {
	Plan    string    `json:"plan"`
	Address string    `json:"address"`
	Action  op.Action `json:"action"`
	// Reason names the attribute or the missing context, and what would settle it.
	Reason string `json:"reason"`
}
