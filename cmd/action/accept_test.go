package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/finding"
)

// acceptance accepts the one error of the blocking plan.
func acceptance(pull int, login string) comment {
	f := finding.Finding{
		Rule: "stale-access-entry", Plan: "infra/plan.json", Address: "aws_eks_access_entry.ops",
		ClusterARN: "arn:aws:eks:us-east-1:123456789012:cluster/prod", Principal: "arn:aws:iam::123456789012:role/ops",
	}
	f.Identify()
	return comment{pull: pull, login: login, body: "/eksgate accept " + f.Fingerprint + " ops is retired"}
}

func TestWhoMayAccept(t *testing.T) {
	for _, test := range []struct {
		terms, login string
		status       int
		log          string
	}{
		{"", "write", 0, "accepted by write: ops is retired"},
		{"", "custom", 0, "accepted by custom"},
		{"", "triage", 1, "it takes the write role"},
		{"", "author", 1, "the author of a pull request cannot"},
		{"", "helper[bot]", 1, "a bot cannot"},
		{"author: true", "author", 0, "accepted by author"},
		{"role: maintain", "write", 1, "it takes the maintain role"},
		{"role: maintain", "maintain", 0, "accepted by maintain"},
		{"role: admin", "maintain", 1, "it takes the admin role"},
		{"role: admin", "admin", 0, "accepted by admin"},
		{"role: nobody", "admin", 1, "blocked"},
	} {
		t.Run(test.terms+" "+test.login, func(t *testing.T) {
			j := newJob(t, files{".eksgate.yaml": "accept: {" + test.terms + "}"}, files{
				".eksgate.yaml": "accept: {role: write, author: true}",
			})
			j.github.comments = []comment{acceptance(thisPull, test.login)}
			s := j.run(test.status, nil)
			s.logs(test.log)
			if hinted := strings.Contains(s.summary,
				"/eksgate accept"); hinted != (test.status == 1 && test.terms != "role: nobody") {
				t.Errorf("the hint is wrong in:\n%s", s.summary)
			}
		})
	}
}

func TestAnAcceptanceCoversOneFindingWhileItStands(t *testing.T) {
	j := newJob(t, files{"deny.rego": "package main\ndeny contains `frozen` if true"}, nil)
	j.github.comments = []comment{acceptance(thisPull, "write")}
	j.run(0, nil)
	contains(t, j.written(1)[0], "accepted by write: ops is retired")
	j.run(1, with{"policy": "deny.rego"}).logs("error[main.deny]: frozen", "waived[stale-access-entry]")
	j.run(2, with{"expect": "2"})

	j.github.faults[roles] = []fault{status(http.StatusForbidden)}
	j.run(1, nil).logs("cannot read their role")
	j.github.comments[0].edited = true
	j.run(1, nil).logs("the comment was edited")
	j.github.comments[0] = comment{pull: thisPull, login: "write", body: "/eksgate accept everything"}
	j.run(1, nil).logs("write it as /eksgate accept FINGERPRINT REASON")
	j.github.comments[0] = acceptance(otherPull, "write")
	j.run(1, nil)
}

func TestTheMergeQueueReadsItsPullRequestAndThoseAhead(t *testing.T) {
	j := newJob(t, nil, files{".eksgate.yaml": waiver})
	const ahead, behind = 5, 9
	for _, pull := range []int{ahead, thisPull, behind} {
		branch := fmt.Sprintf("gh-readonly-queue/main/pr-%d-%s", pull, j.github.origin.Git("rev-parse", "HEAD"))
		j.github.origin.Git("branch", branch, j.github.origin.Commit(nil))
		j.github.queue = append(j.github.queue, "refs/heads/"+branch)
	}
	j.event = "merge_group"
	j.payload = object{"merge_group": object{"head_ref": j.github.queue[1], "base_ref": "refs/heads/main"}}
	j.env = []string{"GITHUB_SHA=" + j.github.origin.Git("rev-parse", j.github.queue[1])}
	for pull, status := range map[int]int{ahead: 0, thisPull: 0, behind: 1} {
		j.github.comments = []comment{acceptance(pull, "write")}
		j.run(status, nil)
		j.written(0)
	}
}

func TestAPushReadsThePullRequestsThatItMerges(t *testing.T) {
	j := newJob(t, nil, nil)
	const earlier = 5
	j.event, j.payload = "push", object{"ref": "refs/heads/main", "commits": []object{{"id": "aaaa"}, {"id": "bbbb"}}}
	j.env, j.github.merged = []string{"GITHUB_SHA=bbbb"}, map[string]int{"aaaa": earlier, "bbbb": thisPull}
	for pull, status := range map[int]int{earlier: 0, thisPull: 0, otherPull: 1} {
		j.github.comments = []comment{acceptance(pull, "write")}
		j.run(status, nil)
		j.written(0)
	}
	j.github.comments = []comment{acceptance(thisPull, "author")}
	j.run(1, nil)
	j.github.comments, j.payload["ref"] = []comment{acceptance(thisPull, "write")}, "refs/heads/other"
	j.run(1, nil)
}

func TestOtherEventsNeedThePullRequestNamed(t *testing.T) {
	j := newJob(t, nil, files{".eksgate.yaml": waiver})
	j.event, j.payload = "workflow_dispatch", object{}
	j.run(0, nil).logs("waived[stale-access-entry]")
	if len(j.github.requests) > 0 {
		t.Errorf("GitHub was asked: %v", j.github.requests)
	}

	j.run(1, with{"pull-request": "7"})
	contains(t, j.written(1)[0], "blocked", "Rules from main")
	j.github.comments = append(j.github.comments, acceptance(thisPull, "write"))
	j.run(0, with{"pull-request": "7"}).logs("accepted by write")

	j.event, j.payload = "workflow_run", object{"workflow_run": object{"head_sha": strings.Repeat("0", 40)}}
	j.run(0, with{"pull-request": "7"}).logs("the comment is left alone")
	j.run(2, with{"pull-request": "7", "token": "expired"}).logs("cannot learn the target branch")
}

func TestTheCommentExplainsAcceptancesWithoutEffect(t *testing.T) {
	j := newJob(t, nil, nil)
	j.github.comments = []comment{
		acceptance(thisPull, "triage"), {pull: thisPull, login: "write", body: "/eksgate accept 0123456789ab mistyped"},
	}
	j.run(1, nil)
	contains(t, j.written(1)[0], "by triage does not count: it takes the write role",
		"0123456789ab by write matches no finding")
}

func TestAQuotedAcceptanceDoesNotCount(t *testing.T) {
	j := newJob(t, nil, nil)
	command := acceptance(thisPull, "write").body
	for _, body := range []string{
		"> they said\n" + command, "- ```\n  " + command + "\n  ```", "1. Try this:\n\n   " + command,
	} {
		j.github.comments = append(j.github.comments, comment{pull: thisPull, login: "write", body: body})
	}
	j.run(1, nil)
}
