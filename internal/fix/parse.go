package fix

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Parse reads the edits of a rule's result, and renders them.
func Parse(value any) (edits []Edit, rendered string, err error) {
	var objects []editJSON
	if err := recode(value, &objects); err != nil {
		return nil, "", errors.New(`"edits" must be a list of objects, as docs/policies.md describes them`)
	}
	for _, j := range objects {
		operation, err := j.operation()
		if err != nil {
			return nil, "", fmt.Errorf(`"edits": %w`, err)
		}
		edits = append(edits, Edit{
			Operation: operation, Plan: j.Plan, Advice: j.Advice, Fallback: j.Fallback, Then: j.Then, Remark: j.Remark,
		})
	}
	if rendered, err = Render(edits); err != nil {
		return nil, "", fmt.Errorf(`"edits": %w`, err)
	}
	return edits, rendered, nil
}

// editJSON is an edit as a rule writes it. The form is public, and docs/policies.md describes it.
type editJSON struct {
	Op       string `json:"op"`
	Plan     string `json:"plan"`
	Address  string `json:"address"`
	Advice   bool   `json:"advice"`
	Fallback bool   `json:"fallback"`
	Then     string `json:"then"`
	Remark   string `json:"remark"`

	Path    string   `json:"path"`
	Value   any      `json:"value"`
	Scope   *string  `json:"scope"`
	Like    []string `json:"like"`
	Old     string   `json:"old"`
	Name    string   `json:"name"`
	Keeps   bool     `json:"keeps"`
	Rewrite []string `json:"rewrite"`

	Module string   `json:"module"`
	Header []string `json:"header"`
	Body   Body     `json:"body"`
	To     string   `json:"to"`
	ID     string   `json:"id"`
	Grant  *Grant   `json:"grant"`
}

// operation takes the fields that mean something to the op, and leaves the others.
func (j editJSON) operation() (Operation, error) {
	target, destination := Target{j.Address, j.Path}, Destination{j.Module, j.Address}
	switch j.Op {
	case "set":
		set := Set{Target: target, Value: j.Value, Scope: j.Scope}
		if len(j.Like) == 2 {
			set.Like = &Target{j.Like[0], j.Like[1]}
		}
		return set, nil
	case "unset":
		return Unset{target}, nil
	case "append":
		return Append{target, j.Value}, nil
	case "drop":
		return Drop{target, j.Value}, nil
	case "replace":
		replace := Replace{Target: target, Old: j.Old, Name: j.Name, Value: j.Value, Keeps: j.Keeps}
		if len(j.Rewrite) == 2 {
			replace.Rewrite = &Rewrite{j.Rewrite[0], j.Rewrite[1]}
		}
		return replace, nil
	case "add":
		return Add{destination, j.Header, j.Body}, nil
	case "moved":
		return Moved{Destination{j.Module, j.To}, j.Address, j.To}, nil
	case "removed":
		return Removed{destination, j.Address}, nil
	case "import":
		return Import{destination, j.Address, j.ID}, nil
	case "grant":
		if j.Grant == nil {
			return nil, errors.New(`the op "grant" needs a field "grant"`)
		}
		return GiveAccess{destination, *j.Grant}, nil
	case "":
		if j.Remark != "" {
			return Manual{Target: target}, nil
		}
	}
	return nil, fmt.Errorf("there is no op %q", j.Op)
}

func recode(value, into any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
