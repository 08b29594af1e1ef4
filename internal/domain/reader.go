package domain

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/config"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// Reader is one plan while the domains read it.
type Reader struct {
	Memo
	Plan     *planparse.Plan
	Resolver *resolve.Resolver
	// Found is the inventory that the domains fill.
	Found *Inventory

	domains []Domain
	byType  map[string][]*planparse.Resource
	places  map[placeKey]Place
	// blockProviders gives the provider of each block whose objects have an ARN.
	blockProviders map[string]string
	// generated holds stand-ins for the names that are made up at apply time.
	generated map[*planparse.Resource]string
}

// Read takes the inventory of a plan. The tree is nil when there is no source.
func Read(domains []Domain, path string, plan *planparse.Plan, tree *config.Tree) (*Inventory, error) {
	rd := &Reader{Plan: plan, Found: &Inventory{}, domains: domains, byType: map[string][]*planparse.Resource{}}
	rd.Found.Secrets.Sensitive = plan.Secrets
	rd.Resolver = resolve.New(plan, tree, rd.predict)
	for _, r := range plan.Resources {
		rd.byType[r.Type] = append(rd.byType[r.Type], r)
	}
	if err := rd.checkShapes(); err != nil {
		return nil, err
	}
	rd.readCoverage(path)
	rd.readPlaces()
	rd.nameGenerated()
	for _, d := range domains {
		if d.Read != nil {
			d.Read(rd)
		}
	}
	return rd.Found, nil
}

func (rd *Reader) predict(r *planparse.Resource, attribute string) (string, bool) {
	if rd.generated == nil {
		return "", false // predictions rest on the places, which are still being read
	}
	key := r.Type + "." + attribute
	if r.IsData() {
		key = "data." + key
	}
	for _, d := range rd.domains {
		if prediction := d.Predictions[key]; prediction != nil {
			value := prediction(rd.After(r))
			return value, value != ""
		}
	}
	return "", false
}

// Path is how reports name the plan.
func (rd *Reader) Path() string { return rd.Found.Plan.Path }

// All returns the managed resources and data sources of the given types.
func (rd *Reader) All(types ...string) []*planparse.Resource {
	var resources []*planparse.Resource
	for _, resourceType := range types {
		resources = append(resources, rd.byType[resourceType]...)
	}
	return resources
}

// Managed is All without the data sources.
func (rd *Reader) Managed(types ...string) []*planparse.Resource {
	return slices.DeleteFunc(rd.All(types...), (*planparse.Resource).IsData)
}

// Describe puts a resource into the model's terms.
func (rd *Reader) Describe(r *planparse.Resource) eks.Resource {
	described := eks.Resource{
		Plan: rd.Path(), Address: r.Address, Module: r.Module, Action: eks.Action(r.Action), Origin: eks.FromPlan,
		CreateFirst: r.CreateFirst, Imported: r.Imported, Vanished: r.Vanished, ReplacePaths: r.ReplacePaths,
	}
	switch {
	case r.IsData() || r.Action == planparse.Unrecognized:
		described.Action = eks.None
	case r.Action == planparse.Replace:
		described.Trace = Steps(rd.Resolver.Cause(resolve.Origin{Resource: r}))
	}
	return described
}

// Changes reads both sides of each resource. read returns nil for a side that is of no interest.
func Changes[T any](rd *Reader, resources []*planparse.Resource, read func(Side) *T) []join.Change[T] {
	var found []join.Change[T]
	for _, r := range resources {
		var change join.Change[T]
		if r.Existed() {
			change.Before = read(rd.Before(r))
		}
		switch {
		case r.Action == planparse.None || r.Action == planparse.Forget || r.Action == planparse.Unrecognized:
			change.After = change.Before
		case r.Remains():
			change.After = read(rd.After(r))
		}
		if change.Before != nil || change.After != nil {
			change.Resource = rd.Describe(r)
			found = append(found, change)
		}
	}
	return found
}

// Record adds the changes of the resources to the inventory.
func Record[T any](rd *Reader, resources []*planparse.Resource, read func(Side) *T) {
	Add(rd.Found, Changes(rd, resources, read)...)
}

// Steps puts a trace into the model's terms.
func Steps(trace []resolve.Step) []eks.Step {
	var steps []eks.Step
	for _, step := range trace {
		steps = append(steps, eks.Step{
			Kind: eks.StepKind(step.Kind), Address: step.Address, Attribute: step.Attribute, Action: eks.Action(step.Action), Changes: step.Changes,
		})
	}
	return steps
}

// TypeAmong reports whether a resource has one of the types.
func TypeAmong(r *planparse.Resource, types []string) bool { return slices.Contains(types, r.Type) }

// LastSegment returns what follows the last slash, such as the name in an ARN.
func LastSegment(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }
