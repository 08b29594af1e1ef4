package main

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func (j *job) suggested(want int) []suggestion {
	j.t.Helper()
	standing := slices.DeleteFunc(slices.Clone(j.github.suggestions), func(s suggestion) bool {
		return s.deleted || s.login != j.github.login || !strings.Contains(s.Body, "```suggestion")
	})
	if len(standing) != want {
		j.t.Fatalf("%d suggestions, want %d: %+v", len(standing), want, standing)
	}
	return standing
}

func (j *job) hasPatch(want bool) {
	j.t.Helper()
	if comment := j.written(1)[0]; strings.Contains(comment, "```diff\n--- a/infra/main.tf") != want {
		j.t.Errorf("a patch: want %t in\n%s", want, comment)
	}
}

// twoParts is a job whose fix changes the lines 45 and 55. The target branch has its code with one text replaced, if
// any.
func twoParts(t *testing.T, replaced ...string) *job {
	t.Helper()
	const scenario = "tainted-role-under-ignored-principal"
	code, target := sample(t, scenario+"/config/main.tf"), files{}
	if len(replaced) > 0 {
		target["infra/main.tf"] = strings.NewReplacer(replaced...).Replace(code)
	}
	j := newJob(t, target, files{"infra/main.tf": code})
	j.plan(scenario + "/plan.json")
	return j
}

func TestAnEditInsideTheDiffIsSuggestedOnce(t *testing.T) {
	j := twoParts(t)
	j.run(1, with{"suggest": "false"})
	j.suggested(0)
	j.hasPatch(false)

	j.run(1, nil)
	j.run(1, nil)
	first := j.suggested(2)[0]
	contains(t, first.Body, "```suggestion\n", "replace_triggered_by = [", "part 1 of 2")
	if first.Path != "infra/main.tf" || first.Line != 45 || j.github.requests[reviews] != 1 {
		t.Errorf("%d reviews, with %+v", j.github.requests[reviews], first)
	}
	j.hasPatch(false)

	j.github.suggestions[0].outdated = true
	j.run(1, nil)
	j.suggested(2)
	if !j.github.suggestions[0].deleted {
		t.Error("an outdated suggestion stands, which cannot be committed")
	}
}

func TestSuggestionsThatNoLongerApplyAreWithdrawn(t *testing.T) {
	j := twoParts(t)
	j.run(1, nil)
	pasted := j.github.suggestions[0]
	pasted.login = "author"
	j.github.suggestions = append(j.github.suggestions, suggestion{login: "author", Body: "Why?", replyTo: 1}, pasted)

	j.checkout.Write(files{"infra/plan.json": ""})
	j.run(2, nil)
	j.suggested(2)

	j.plan(cleanPlan)
	j.run(0, nil)
	j.suggested(0)
	if all := j.github.suggestions; all[0].deleted || !all[1].deleted || all[3].deleted {
		t.Errorf("a thread with a reply stays, and so does another's comment: %+v", all)
	}
}

func TestAnEditOutsideTheDiffIsAPatch(t *testing.T) {
	// Only the first of the fix's two lines is in the diff.
	j := twoParts(t, "ignore_changes", "other_changes")
	j.run(1, nil)
	j.suggested(0)
	j.hasPatch(true)
}

func TestLinesThatTheMergeHasMovedAreNotSuggested(t *testing.T) {
	j := newJob(t, nil, nil)
	j.checkout.Write(files{
		"infra/main.tf": "# from the target branch\n" + sample(t, "stale-entry-literal-arn/config/main.tf"),
	})
	j.run(1, nil)
	j.suggested(0)
	j.hasPatch(true)
}

func TestARefusedReviewFallsBackOnThePatch(t *testing.T) {
	j := newJob(t, nil, nil)
	j.github.faults[reviews] = always(status(http.StatusUnprocessableEntity))
	j.run(1, nil).logs("did not take the suggested changes")
	j.hasPatch(true)
}
