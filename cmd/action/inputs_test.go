package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestABlockReachesTheLogTheDiffAndTheSummary(t *testing.T) {
	j := newJob(t, nil, nil)
	s := j.run(1, nil)
	s.logs("error[stale-access-entry]: role/ops will be locked out",
		"\n::error file=infra/main.tf,line=66,title=eksgate%3A stale-access-entry::role/ops")
	for _, markdown := range []string{s.summary, j.written(1)[0]} {
		contains(t, markdown, "blocked by 1 error",
			j.github.URL+"/"+repository+"/blob/"+j.github.head+"/infra/main.tf#L66)",
			"/eksgate accept "+s.report.Findings[0].Fingerprint, "commit "+j.github.head[:7], "Rules from main")
	}
}

func TestInputs(t *testing.T) {
	for name, test := range map[string]struct {
		inputs with
		status int
		log    string
	}{
		"fail-on": {with{"fail-on": "Never"}, 0, "passed with 1 error"},
		"plans":   {with{"plan": "infra/plan.json\r\n\n  other/*.json\n", "expect": "2"}, 1, "2 plans"},
		"a plan too few": {
			with{"expect": "2", "fail-on": "never"}, 2,
			"::error title=eksgate could not check::expected 2 plans and found 1",
		},
		"no plan expected": {with{"plan": "none/*.json", "expect": "0"}, 0, "0 plans"},
		"a missing plan":   {with{"plan": "none.json"}, 2, "none.json"},
		"standard input":   {with{"plan": "-"}, 2, "stdin"},
		"source":           {with{"plan": "other/plan.json", "source": "infra"}, 1, "::error file=infra/main.tf,"},
		"no source":        {with{"plan": "other/plan.json"}, 1, "::error title="},
		"config":           {with{"config": "lax.yaml"}, 0, "::warning file=infra/main.tf,"},
		"runner":           {with{"runner": "arn:aws:iam::*:role/ci\nci"}, 2, `the runner "ci"`},
		"live":             {with{"live": "true"}, 2, "AWS"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, files{"lax.yaml": "rules: {stale-access-entry: warning}"}, nil)
			j.checkout.Write(files{"other/plan.json": sample(t, blockingPlan)})
			j.run(test.status, test.inputs).logs(test.log)
		})
	}
}

func TestEveryBadInputIsNamed(t *testing.T) {
	j := newJob(t, nil, nil)
	j.run(2, with{
		"plan": " ", "expect": "-1", "fail-on": "fatal", "live": "yes", "comment": "no\n::add-mask::x",
		"pull-request": "#7",
	}).logs(
		"plan is empty", `expect is "-1"`, `fail-on is "fatal". It takes error or warning or never`, `live is "yes"`,
		`comment is "no\n::add-mask::x"`, `pull-request is "#7"`)
	j.written(0)
}

func TestABrokenEventIsNoPass(t *testing.T) {
	j := newJob(t, nil, nil)
	j.plan(cleanPlan)
	j.payload = object{}
	j.run(2, nil).logs("names no target branch")
	j.env = []string{"GITHUB_EVENT_PATH=" + os.DevNull}
	j.run(2, nil).logs("cannot read the event")
}

func TestActionYAMLPassesEveryInputThroughTheEnvironment(t *testing.T) {
	var action struct {
		Inputs map[string]any
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(read(t, "../../action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is spliced into a script: %s", step.Run)
		}
	}
	names := strings.Fields("plan expect source config policy runner fail-on live cluster trust comment suggest " +
		"comment-key pull-request token binary state approved verify")
	env, manual := action.Runs.Steps[len(action.Runs.Steps)-1].Env, read(t, "../../docs/action.md")
	for name := range action.Inputs {
		contains(t, manual, "| `"+name+"` |")
		if !slices.Contains(names, name) ||
			name != "binary" && env["INPUT_"+strings.ToUpper(name)] != "${{ inputs."+name+" }}" {
			t.Errorf("the input %s does not reach the program", name)
		}
	}
	if len(action.Inputs) != len(names) {
		t.Errorf("action.yml has %d inputs, and workflows rely on %v", len(action.Inputs), names)
	}
}
