package reading

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Reader is one plan while the subjects read it.
type Reader struct {
	Memo
	Plan     *planparse.Plan
	Tree     *code.Tree
	Resolver *resolve.Resolver
	// Found is the inventory that the subjects fill.
	Found *fact.Inventory

	cautious bool
	subjects []Subject
	byType   map[string][]*planparse.Resource
	places   map[placeKey]Place
	// soleProvider is true when there is one AWS provider, and a cluster whose block is gone, which was then its own.
	soleProvider bool
	// blockProviders gives the provider of each block whose objects have an ARN.
	blockProviders map[string]string
	described      map[*planparse.Resource]*eks.Resource
	// generated holds stand-ins for the names that are made up at apply time.
	generated map[*planparse.Resource]string
	// attention grows while isAttending is true.
	attention   map[*planparse.Resource]*Attention
	isAttending bool
}

// Input is one plan to read.
type Input struct {
	*planparse.Plan
	// Name is how reports spell its path.
	Name string
	// Folder is where its file lies among the run's.
	Folder string
	// Tree is its source, or nil. SourceGiven is true even if that source could not be used.
	Tree        *code.Tree
	SourceGiven bool
}

// Read takes the inventory of a plan.
func Read(subjects []Subject, in Input) (*fact.Inventory, error) {
	found, err := read(subjects, in, false)
	if err == nil && len(found.Assumptions) > 0 {
		found.Cautious, err = read(subjects, in, true)
	}
	return found, err
}

func read(subjects []Subject, in Input, cautious bool) (*fact.Inventory, error) {
	plan := in.Plan
	rd := &Reader{
		Plan: plan, Tree: in.Tree, cautious: cautious, subjects: subjects,
		Found:  &fact.Inventory{Origin: originOf(in), Folder: in.Folder},
		byType: map[string][]*planparse.Resource{}, described: map[*planparse.Resource]*eks.Resource{},
	}
	rd.Found.Secrets.Sensitive = slices.Clip(plan.Secrets)
	rd.Resolver = resolve.New(plan, in.Tree, rd.predict)
	rd.Resolver.ReadBack = rd.readBack
	for _, r := range plan.Resources {
		rd.byType[r.Type] = append(rd.byType[r.Type], r)
	}
	for _, state := range rd.All("terraform_remote_state") {
		rd.Found.Secrets.NoteRemoteState(state.After)
	}
	if err := rd.checkShapes(); err != nil {
		return nil, err
	}
	rd.Found.Timeline = rd.Resolver.Timeline()
	rd.readExtent(in.Name)
	rd.Found.Plan.SourceGiven = in.SourceGiven
	rd.Found.Plan.Steps = applySteps(rd.Found.Timeline)
	rd.readPlaces()
	rd.nameGenerated()
	rd.runSubjects()
	return rd.Found, nil
}

func (rd *Reader) runSubjects() {
	rd.attention, rd.isAttending = map[*planparse.Resource]*Attention{}, true
	for _, subject := range rd.subjects {
		if subject.Read != nil {
			subject.Read(rd)
		}
	}
	rd.isAttending = false
	for _, subject := range rd.subjects {
		if subject.Survey != nil {
			subject.Survey(rd)
		}
	}
}

func originOf(in Input) eks.Origin {
	if in.IsState {
		return eks.FromState
	}
	return eks.FromPlan
}

func (rd *Reader) predict(r *planparse.Resource, attribute string) val.Value {
	if rd.generated == nil {
		return val.Value{} // predictions rest on the places, which are still being read
	}
	key := attributeKey(r, attribute)
	for _, subject := range rd.subjects {
		if prediction := subject.Predictions[key]; prediction != nil {
			defer rd.inattentive()()
			return prediction(rd.After(r))
		}
	}
	return val.Value{}
}

func (rd *Reader) readBack(r *planparse.Resource, attribute string, planned val.Value) val.Value {
	if !IsRenewed(r) {
		return planned
	}
	key := attributeKey(r, attribute)
	for _, subject := range rd.subjects {
		if readBack := subject.ReadBacks[key]; readBack != nil && planned.Set() {
			seen := val.String(readBack(planned.Outline()))
			planned.Data, planned.Unknown = seen.Data, seen.Unknown
		}
	}
	return planned
}

func attributeKey(r *planparse.Resource, attribute string) string {
	if r.IsData() {
		return "data." + r.Type + "." + attribute
	}
	return r.Type + "." + attribute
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
	if _, isDone := rd.described[r]; !isDone {
		rd.described[r] = new(rd.describe(r))
	}
	return *rd.described[r]
}

func (rd *Reader) describe(r *planparse.Resource) eks.Resource {
	described := eks.Resource{
		Plan: rd.Path(), Address: r.Address, Type: r.Type, Mode: eks.ResourceMode(r.Mode), Module: r.Module,
		AddressParts: PartsOf(r), Action: r.Action, Origin: rd.Found.Origin,
		CreateFirst: r.CreateFirst, Imported: r.Imported, Vanished: r.Vanished, ReplacePaths: r.ReplacePaths,
		Tainted: r.Reason == tfjson.ActionReasonReplaceBecauseTainted,
	}
	switch {
	case r.IsData() || r.Action == op.Unrecognized:
		described.Action = op.None
	case r.Action == op.Replace:
		described.Trace = Steps(rd.Resolver.Cause(resolve.Origin{Resource: r}))
	}
	return described
}

// Changes reads both sides of each resource. read returns nil for a side that is of no interest.
func Changes[T any](rd *Reader, resources []*planparse.Resource, read func(Side) *T) []fact.Change[T] {
	var found []fact.Change[T]
	for _, r := range resources {
		var change fact.Change[T]
		if r.Existed() {
			change.Before = read(rd.Before(r))
		}
		switch {
		case r.Action == op.None || r.Action == op.Forget || r.Action == op.Unrecognized:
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
	fact.Add(rd.Found, Changes(rd, resources, read)...)
}

// Steps puts a trace into the model's terms.
func Steps(trace []resolve.Step) []eks.Step {
	var steps []eks.Step
	for _, step := range trace {
		steps = append(steps, eks.Step{
			Kind: eks.StepKind(step.Kind), Address: step.Address, Attribute: step.Attribute, Type: step.Type,
			Action: step.Action, Changes: step.Changes,
		})
	}
	return steps
}

// TypeAmong reports whether a resource has one of the types.
func TypeAmong(r *planparse.Resource, types []string) bool { return slices.Contains(types, r.Type) }

// LastSegment returns what follows the last slash, such as the name in an ARN.
func LastSegment(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }
