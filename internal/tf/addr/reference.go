package addr

import (
	"slices"
	"strings"
)

// Kind is what a reference starts from.
type Kind int

// The kinds. Context stands for what Terraform itself supplies, such as count.index, path.module or self.
const (
	Context Kind = iota
	Each
	Variable
	Local
	Module
	Resource
)

// Reference is a name in an expression, taken apart.
type Reference struct {
	Kind Kind
	// Block is what it names: var.x, local.x, module.x, TYPE.NAME, data.TYPE.NAME, each.value or count.index.
	Block string
	// Name is the last part of Block.
	Name string
	// Key is the instance key of a module or resource, if the reference spells one.
	Key string
	// Path is the rest, without brackets and quotes.
	Path []string
}

var kinds = map[string]Kind{
	"count": Context, "path": Context, "terraform": Context, "tofu": Context, "ephemeral": Context, "self": Context,
	"each": Each, "var": Variable, "local": Local, "module": Module,
}

// ParseReference reads a reference as a plan spells it.
func ParseReference(text string) Reference {
	parts, length := Split(text), 2
	if len(parts) > 0 && parts[0] == "data" {
		length = 3
	}
	if len(parts) < length {
		return Reference{Kind: Context, Block: text}
	}
	ref, rest := Reference{Kind: Resource, Block: Join(parts[:length]...), Name: parts[length-1]}, parts[length:]
	if kind, ok := kinds[parts[0]]; ok {
		ref.Kind = kind
	}
	if ref.Kind == Module || ref.Kind == Resource {
		ref.Key, rest = CutKey(rest)
	}
	for _, part := range rest {
		ref.Path = append(ref.Path, Unkey(part))
	}
	return ref
}

// WithoutPrefixes drops the shorter forms that a plan lists after each reference.
func WithoutPrefixes(references []string) []string {
	var whole []string
	for i, reference := range references {
		isPrefix := i > 0 && slices.ContainsFunc([]string{".", "["}, func(next string) bool {
			return strings.HasPrefix(references[i-1], reference+next)
		})
		if !isPrefix {
			whole = append(whole, reference)
		}
	}
	return whole
}
