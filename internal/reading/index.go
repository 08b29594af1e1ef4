package reading

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// index finds the resources of some types without a search.
type index struct {
	rd        *Reader
	resources []*planparse.Resource
	renewed   []*planparse.Resource
	byKey     map[string][]*planparse.Resource
	// byName is keyed by side, and then by ARN, name and ID in lower case. Each side is filled when first needed.
	byName map[bool]map[string][]*planparse.Resource
}

var nameAttributes = []string{"arn", "name", "id"}

func (rd *Reader) indexOf(types []string) *index {
	indexes, key := Once(&rd.Memo, func() map[string]*index { return map[string]*index{} }), strings.Join(types, " ")
	if indexes[key] == nil {
		x := &index{
			rd: rd, resources: rd.All(types...), byKey: map[string][]*planparse.Resource{},
			byName: map[bool]map[string][]*planparse.Resource{},
		}
		for _, r := range x.resources {
			if IsRenewed(r) {
				x.renewed = append(x.renewed, r)
			}
			for _, key := range namedKeys(r) {
				x.byKey[key] = append(x.byKey[key], r)
			}
		}
		indexes[key] = x
	}
	return indexes[key]
}

func (x *index) named(isAfter bool, text string) []*planparse.Resource {
	if x.byName[isAfter] == nil {
		byName := map[string][]*planparse.Resource{}
		x.byName[isAfter] = byName
		for _, r := range x.resources {
			for _, attribute := range nameAttributes {
				s := Side{r, x.rd, isAfter}
				if name := strings.ToLower(s.Value(attribute).Text()); name != "" && s.exists() &&
					!slices.Contains(byName[name], r) {
					byName[name] = append(byName[name], r)
				}
			}
		}
	}
	return x.byName[isAfter][strings.ToLower(text)]
}

// formerly lists the resources that had a name before the apply, or else those that take it over.
func (x *index) formerly(text string) []*planparse.Resource {
	if found := slices.DeleteFunc(slices.Clone(x.named(false, text)),
		func(r *planparse.Resource) bool { return !r.Remains() }); len(found) > 0 {
		return found
	}
	return x.named(true, text)
}

// Renewed returns the managed resources of the given types that the apply creates or replaces.
func (rd *Reader) Renewed(types ...string) []*planparse.Resource {
	return slices.DeleteFunc(slices.Clone(rd.indexOf(types).renewed), (*planparse.Resource).IsData)
}

// Named returns the resource of the given types whose ARN, name or ID is the text, before the apply or after it.
func (rd *Reader) Named(isAfter bool, types []string, text string) *planparse.Resource {
	if found := rd.indexOf(types).named(isAfter, text); len(found) > 0 {
		return found[0]
	}
	return nil
}

func answersTo(s Side, text string) bool {
	return text != "" && slices.ContainsFunc(nameAttributes, func(attribute string) bool {
		return strings.EqualFold(s.Value(attribute).Text(), text)
	})
}

// passThroughTypes hand any value on, and make it unknown when they are renewed.
var passThroughTypes = []string{
	"terraform_data", "null_resource", "time_sleep", "aws_ssm_parameter", "aws_cloudformation_stack",
}

// documentTypes are data sources that give a whole document, and so never an ARN or a name.
var documentTypes = []string{
	"aws_iam_policy_document", "cloudinit_config", "tls_certificate", "aws_eks_addon_version", "aws_eks_cluster_auth",
}

// carriers lists whatever could bring an unknown ARN or name from outside the plan into an expression.
func (rd *Reader) carriers() []*planparse.Resource {
	type carriers []*planparse.Resource
	return Once(&rd.Memo, func() carriers {
		return slices.DeleteFunc(slices.Clone(rd.Plan.Resources), func(r *planparse.Resource) bool {
			carries := r.IsData() || TypeAmong(r, passThroughTypes) || strings.HasPrefix(r.Type, "random_")
			return !carries || !IsRenewed(r) || TypeAmong(r, documentTypes)
		})
	})
}

// hasCarrier reports whether something besides a candidate could make a value behind a local unknown.
func (rd *Reader) hasCarrier(lineage resolve.Lineage, candidate *planparse.Resource) bool {
	return slices.ContainsFunc(rd.carriers(), func(r *planparse.Resource) bool {
		_, inReach := lineage.Candidate(r)
		return inReach && r != candidate
	})
}
