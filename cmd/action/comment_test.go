package main

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestOneCommentIsKeptAmongMany(t *testing.T) {
	j := newJob(t, nil, nil)
	j.github.comments = slices.Repeat([]comment{{pull: thisPull, login: "author", body: "Rebased."}}, 230)
	j.plan(cleanPlan)
	j.run(0, nil)
	j.written(0)

	j.plan(blockingPlan)
	j.run(1, nil)
	j.run(1, nil)
	contains(t, j.written(1)[0], "blocked by 1 error")
	if j.github.comments[230].edited {
		t.Error("the comment was edited with nothing new to say")
	}

	j.plan(cleanPlan)
	j.run(0, nil)
	if _, shown, _ := strings.Cut(j.written(1)[0], "-->\n"); shown != "### eksgate: passed <sub>commit "+
		j.github.head[:7]+"</sub>\n" {
		t.Errorf("once clean, the comment shows %q", shown)
	}

	j.checkout.Write(files{"infra/plan.json": ""})
	j.run(2, nil)
	contains(t, j.written(1)[0], "could not check")
}

func TestEachKeyHasItsComment(t *testing.T) {
	j := newJob(t, nil, nil)
	j.run(1, with{"comment": "false"})
	j.written(0)
	j.run(1, nil)
	j.run(1, with{"plan": "infra"})
	j.run(1, with{"comment-key": "prod"})
	j.run(1, with{"comment-key": "prod", "plan": "infra"})
	j.env = []string{"GITHUB_JOB=other"}
	j.run(1, nil)
	contains(t, j.written(4)[2], "<!-- eksgate:prod -->\n")
}

func TestAPastedMarkerCapturesNothing(t *testing.T) {
	for _, login := range []string{actionsBot, "own-app[bot]", "machine-user"} {
		t.Run(login, func(t *testing.T) {
			j := newJob(t, nil, nil)
			const pasted = "<!-- eksgate:prod -->\nAll is well."
			others := []comment{
				{pull: thisPull, login: "author", body: pasted}, {pull: thisPull, login: "helper[bot]", body: pasted},
				{pull: thisPull, login: login, body: "> " + pasted},
			}
			j.github.login, j.github.comments = login, slices.Clone(others)
			j.run(1, with{"comment-key": "prod"})
			j.run(0, with{"comment-key": "prod", "fail-on": "never"})
			contains(t, j.written(2)[1], "passed with 1 error")
			if !slices.Equal(j.github.comments[:len(others)], others) {
				t.Errorf("another's comment was edited: %v", j.github.comments)
			}
		})
	}
}

func TestAnOutdatedRunLeavesTheCommentAlone(t *testing.T) {
	j := newJob(t, nil, nil)
	j.run(1, nil)
	j.github.head = strings.Repeat("f", 40)
	j.plan(cleanPlan)
	j.run(0, nil).logs("::notice title=eksgate::the comment is left alone")
	contains(t, j.written(1)[0], "blocked")
}

func TestAHugeReportFitsWithItsErrors(t *testing.T) {
	j := newJob(t, files{"policy/many.rego": `package main
warn contains sprintf("%d %01500d", [i, 0]) if some i in numbers.range(1, 800)`}, nil)
	s := j.run(1, with{"policy": "policy"})
	for limit, markdown := range map[int]string{65536: j.written(1)[0], 1 << 20: s.summary} {
		contains(t, markdown, "will be locked out", "did not fit")
		if len(markdown) > limit || len(markdown) < limit*9/10 {
			t.Errorf("%d bytes for a limit of %d", len(markdown), limit)
		}
	}
	if got := strings.Count(s.log, "\n::warning "); got != 10 {
		t.Errorf("%d warning annotations, want the runner's limit of 10", got)
	}
}

func TestFaultsOfGitHubChangeNoVerdict(t *testing.T) {
	arrivesAnyway := func(w http.ResponseWriter, r *http.Request, serve func()) {
		serve()
		status(http.StatusBadGateway)(w, r, nil)
	}
	hangs := func(_ http.ResponseWriter, r *http.Request, serve func()) {
		serve()
		<-r.Context().Done()
	}
	inAnHour := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	const refused, unwritten = "::notice title=eksgate::GitHub refused", "::notice title=eksgate::the comment could not be written"
	for name, test := range map[string]struct {
		route           string
		faults          []fault
		posts, comments int
		log             string
	}{
		"a read-only token":    {posts, always(status(403)), 1, 0, "takes pull-requests: write"},
		"404":                  {posts, always(status(404)), 1, 0, refused},
		"422":                  {posts, always(status(422)), 1, 0, refused},
		"a short 429":          {posts, []fault{status(429, "Retry-After", "0")}, 2, 1, ""},
		"a short limit as 403": {posts, []fault{status(403, "Retry-After", "0")}, 2, 1, ""},
		"a long 429":           {posts, always(status(429, "Retry-After", "3600")), 1, 0, unwritten},
		"the hourly limit": {
			posts, always(status(403, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", inAnHour)), 1, 0, unwritten,
		},
		"one 500":                 {posts, []fault{status(500)}, 2, 1, ""},
		"503 for good":            {posts, always(status(503)), 3, 0, unwritten},
		"502 after the post":      {posts, []fault{arrivesAnyway}, 1, 1, ""},
		"no answer to the post":   {posts, []fault{hangs}, 1, 1, unwritten},
		"comments cannot be read": {lists, always(status(404)), 0, 0, "cannot read the acceptances"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, nil, nil)
			j.github.faults[test.route] = test.faults
			j.run(1, nil).logs(test.log)
			j.written(test.comments)
			if got := j.github.requests[posts]; got != test.posts {
				t.Errorf("%d posts, want %d", got, test.posts)
			}
		})
	}
}

func TestAReadOnlyTokenFailsNoPass(t *testing.T) {
	j := newJob(t, nil, nil)
	j.github.faults[posts] = always(status(http.StatusForbidden))
	j.run(0, with{"fail-on": "never"}).logs("GitHub refused the comment")
}

func TestJobsThatRaceLeaveOneComment(t *testing.T) {
	j := newJob(t, nil, nil)
	j.github.faults[posts] = []fault{func(w http.ResponseWriter, _ *http.Request, serve func()) {
		serve()
		j.github.comments = append(j.github.comments, j.github.comments[0]) // the other job's
		reply(w, object{})
	}}
	j.run(1, nil)
	contains(t, j.written(1)[0], "stale-access-entry")
}
