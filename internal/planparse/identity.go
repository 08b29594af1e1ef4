package planparse

import (
	"fmt"
	"hash/maphash"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Identity tells an object from others of its type, in whichever plan or state of one run it is found.
type Identity struct {
	// Digest is zero for an object with no ID.
	Digest uint64
	// Unique is false for an ID that other accounts or clusters may have too, such as kube-system/aws-auth.
	Unique bool
}

var (
	seed = maphash.MakeSeed()
	// madeUp fits an account's number, and what a service makes up: the ID of a subnet, a UID, or a time in seconds.
	madeUp = regexp.MustCompile(`[0-9a-f]{8}`)
	// remoteType fits the types whose IDs name something outside the state.
	remoteType = regexp.MustCompile(`^(aws|kubernetes|kubectl|helm)_`)
)

// identify gives a resource the identity of the object that it holds today.
func (d *document) identify(r *Resource, values jsontext.Value) {
	if !d.Identify || values.Kind() != '{' {
		return
	}
	var own struct {
		ID       any            `json:"id"`
		ARN      any            `json:"arn"`
		UID      any            `json:"uid"`
		Metadata jsontext.Value `json:"metadata"`
	}
	_ = json.Unmarshal(values, &own, lenient) // the stream has validated it, and these fields take anything
	metadata := val.Value{Data: d.values.decode(own.Metadata)}
	var text strings.Builder
	parts := []any{own.ID, own.ARN, own.UID, metadata.Get("uid").Data, metadata.Get("first_deployed").Data}
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			text.WriteString(part)
		case fmt.Stringer:
			text.WriteString(part.String())
		}
	}
	if text.Len() > 0 {
		r.Identity = Identity{
			Digest: maphash.String(seed, r.Type+" "+text.String()),
			Unique: remoteType.MatchString(r.Type) && madeUp.MatchString(text.String()),
		}
	}
}
