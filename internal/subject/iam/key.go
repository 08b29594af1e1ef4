package iam

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/val"
)

const (
	keyType   = "aws_kms_key"
	aliasType = "aws_kms_alias"
)

// KeyRef is how something names a KMS key: by its ARN or ID, by an alias or its ARN, or by a stand-in for a new one.
type KeyRef string

// id returns what all the spellings of a key, or of an alias, share.
func (ref KeyRef) id() string {
	if parsed, err := arn.Parse(string(ref)); err == nil {
		return strings.TrimPrefix(parsed.Resource, "key/")
	}
	return string(ref)
}

// KeyAt resolves an argument that names a key. The value may be a part of the argument. It is "" for none, and for one
// that nothing reveals.
func KeyAt(s reading.Side, value val.Value, argument ...string) KeyRef {
	if value.Known() {
		return KeyRef(s.Reader.Text(value))
	}
	link := s.Trace(reading.Wanted{Types: []string{keyType, aliasType}, InSight: true}, argument...)
	switch {
	case link.Resource == nil || !readsOnly(s.Argument(argument...), keyType, aliasType):
		return ""
	case link.Resource.Type == aliasType:
		return KeyRef(s.Like(link.Resource).Text("name"))
	}
	return ownKey(s.Like(link.Resource))
}

func ownKey(s reading.Side) KeyRef {
	if s.IsData() && s.Text("arn") == "" {
		return ""
	}
	return KeyRef(cmp.Or(s.Text("arn"), s.StandIn()))
}

// KeyPolicy is the policy of a KMS key, as the key's own resource or another sets it.
type KeyPolicy struct {
	Key KeyRef
	// ARN is set by the key's own resource. That of a new key ends in a stand-in.
	ARN string
	// Text is null for the default policy.
	Text val.Value
}

type keyAlias struct{ name, key KeyRef }

// keyGrant is an aws_kms_grant.
type keyGrant struct {
	key        KeyRef
	grantee    string
	operations []string
}

func readKeys(rd *reading.Reader) {
	reading.Record(rd, rd.Managed(keyType), func(s reading.Side) *KeyPolicy {
		at := s.Place()
		key := &KeyPolicy{Key: ownKey(s), ARN: cmp.Or(s.Text("arn"), arn.ARN{
			Partition: at.Partition, Service: "kms", Region: cmp.Or(at.Region, val.Hole),
			AccountID: cmp.Or(at.Account, val.Hole), Resource: "key/(new)",
		}.String())}
		if !s.IsUnset("policy") {
			key.Text = PolicyAt(s, "policy")
		}
		return key
	})
	reading.Record(rd, rd.Managed("aws_kms_key_policy"), func(s reading.Side) *KeyPolicy {
		return &KeyPolicy{Key: KeyAt(s, s.Value("key_id"), "key_id"), Text: PolicyAt(s, "policy")}
	})
	reading.Record(rd, withoutPostponed(rd.All(aliasType)), func(s reading.Side) *keyAlias {
		return &keyAlias{KeyRef(s.Text("name")), KeyAt(s, s.Value("target_key_id"), "target_key_id")}
	})
	reading.Record(rd, rd.Managed("aws_kms_grant"), func(s reading.Side) *keyGrant {
		return &keyGrant{
			KeyAt(s, s.Value("key_id"), "key_id"), s.Value("grantee_principal").Outline(), s.Texts("operations"),
		}
	})
}

// keyring holds what a run says of keys, each by its ID. What names no key that can be found is under "".
type keyring struct {
	policies map[string][]fact.Change[KeyPolicy]
	aliases  fact.Histories[string, keyAlias]
	grants   map[string][]fact.Change[keyGrant]
}

func newKeyring(run fact.Run) keyring {
	ring := keyring{
		policies: map[string][]fact.Change[KeyPolicy]{}, grants: map[string][]fact.Change[keyGrant]{},
		aliases: fact.HistoriesOf(fact.Everywhere[keyAlias](run), func(a *keyAlias) string { return a.name.id() }),
	}
	for _, change := range fact.Everywhere[KeyPolicy](run) {
		fact.Split(change, func(p *KeyPolicy) string { return p.Key.id() }, fact.AppendTo(ring.policies))
	}
	for _, change := range fact.Everywhere[keyGrant](run) {
		fact.Split(change, func(g *keyGrant) string { return g.key.id() }, fact.AppendTo(ring.grants))
	}
	return ring
}

func (ring keyring) idOf(ref KeyRef, isAfter bool) string {
	if alias := ring.aliases[ref.id()].On(isAfter); alias != nil && alias.key != "" {
		return alias.key.id()
	}
	return ref.id()
}

// AltersKey reports whether the run changes who may use a key, or which key a name stands for.
func (d *Directory) AltersKey(ref KeyRef) bool {
	id := d.keys.idOf(ref, true)
	return id != d.keys.idOf(ref, false) || isAltered(d.keys.policies[id]) || isAltered(d.keys.grants[id])
}

// Key is a KMS key on one side of the apply. Its document has a statement for each grant too.
type Key struct {
	Document
	// IsNew is true when the apply makes it, so that it has no grant besides those in sight.
	IsNew bool
	// IsGone is true when the run destroys it.
	IsGone bool
}

// Key finds a key. Its ARN has holes for what the reference leaves out, unless the key is in sight.
func (d *Directory) Key(ref KeyRef, isAfter bool) Key {
	id := d.keys.idOf(ref, isAfter)
	var own, setters fact.History[KeyPolicy]
	for _, change := range d.keys.policies[id] {
		if cmp.Or(change.Before, change.After).ARN != "" {
			own.Changes = append(own.Changes, change)
		} else {
			setters.Changes = append(setters.Changes, change)
		}
	}
	tie := eks.IAMPolicy{ARN: string(ref), Name: cmp.Or(own.Holder().Address, "key "+id), Holding: own.Holding()}
	if !arn.IsARN(tie.ARN) || strings.HasPrefix(ref.id(), "alias/") {
		tie.ARN = "arn:" + val.Hole + ":kms:" + val.Hole + ":" + val.Hole + ":key/" + val.Hole
	}
	var text val.Value
	if key := own.On(isAfter); key != nil {
		tie.ARN, text = key.ARN, key.Text
		if !text.Set() {
			text = DefaultKeyPolicy(tie.ARN)
		}
	}
	isRewritten := isAfter && own.Before() != nil && own.After() != nil &&
		own.Before().Text.Outline() != own.After().Text.Outline()
	switch setter := setters.On(isAfter); {
	case isRewritten && !isAltered(setters.Changes):
	case setter != nil:
		text, tie.Holding = setter.Text, setters.Holding()
	case isAfter && setters.Removal() != nil: // the provider then puts the default back
		text, tie.Holding = DefaultKeyPolicy(tie.ARN), setters.Holding()
	case isAfter && isAltered(d.keys.policies[""]):
		text = val.Value{Unknown: true}
	}
	key := Key{
		d.Document(eks.KeyPolicy, tie, "policy", text), isAfter && own.Renewed(), isAfter && own.Removal() != nil,
	}
	key.Policy = slices.Concat(key.Policy, d.keys.granted(id, isAfter))
	return key
}

// AccountOf returns the account in any ARN, or AnyAccount.
func AccountOf(resource string) string {
	parsed, err := arn.Parse(resource)
	if err != nil || parsed.AccountID == val.Hole {
		return iamarn.AnyAccount
	}
	return parsed.AccountID
}

// DefaultKeyPolicy leaves it to the IAM policies of the key's account.
func DefaultKeyPolicy(key string) val.Value {
	root := iamarn.ARN{Partition: "aws", Account: AccountOf(key)}.Root()
	return allowing(root, "kms:*")
}

func allowing(principal string, actions ...string) val.Value {
	text, _ := json.Marshal(map[string]any{"Statement": map[string]any{ // it is made of strings
		"Effect": authz.Allow, "Principal": map[string]string{"AWS": principal}, "Action": actions, "Resource": "*",
	}})
	return val.String(string(text))
}

// Granted is the position of a statement that stands for a grant.
const Granted = -1

func (ring keyring) granted(id string, isAfter bool) (statements authz.Policy) {
	for _, change := range slices.Concat(ring.grants[id], ring.grants[""]) {
		grant := change.Before
		if isAfter {
			grant = change.After
		}
		if grant == nil {
			continue
		}
		grantee, actions := grant.grantee, []string{val.Hole}
		if grant.key != "" && len(grant.operations) > 0 {
			actions = nil
			for _, operation := range grant.operations {
				actions = append(actions, "kms:"+operation)
			}
		}
		statement := authz.Parse(allowing(grantee, actions...).Document())[0]
		statement.Position = Granted
		statements = append(statements, statement)
	}
	return statements
}
