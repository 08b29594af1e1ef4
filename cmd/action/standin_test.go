package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/eksgate/eksgate/internal/trust/gittest"
)

const (
	token      = "ghs_stand1nT0ken"
	repository = "example/infra"
	actionsBot = "github-actions[bot]"
	// api is laid out as on Enterprise Server, so that a request made without the runner's URL finds nothing.
	api     = "/api/v3/repos/" + repository
	posts   = "POST " + api + "/issues/{number}/comments"
	lists   = "GET " + api + "/issues/{number}/comments"
	reviews = "POST " + api + "/pulls/{number}/reviews"
	roles   = "GET " + api + "/collaborators/{login}/permission"
)

var gitCredentials = base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))

type object = map[string]any

type comment struct {
	pull            int
	login, body     string
	edited, deleted bool
	// editor is who made the last edit.
	editor string
}

// standIn is as much of GitHub as the Action uses: the REST API, two GraphQL queries, and Git over HTTP.
// Tests set and read its fields between runs.
type standIn struct {
	*httptest.Server
	mux    *http.ServeMux
	origin gittest.Repository
	lock   sync.Mutex

	// login owns the token.
	login       string
	comments    []comment
	suggestions []suggestion
	// head is the commit that every pull request is at. They all go into main, which they left at base.
	head, base string
	// authors holds who wrote a pull request, if not "author".
	authors map[int]string
	// queue holds the merge queue's branches, and merged the pull request of a commit.
	queue  []string
	merged map[string]int
	// faults holds, by route, what to do to its next requests.
	faults   map[string][]fault
	requests map[string]int
}

// fault answers a request in place of GitHub. It may call serve to let the request take effect all the same.
type fault func(w http.ResponseWriter, r *http.Request, serve func())

func status(code int, header ...string) fault {
	return func(w http.ResponseWriter, r *http.Request, _ func()) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		reply(w, object{"message": "refused " + r.Header.Get("Authorization")}) // as a careless proxy might
	}
}

func always(f fault) []fault { return slices.Repeat([]fault{f}, 100) }

func reply(w http.ResponseWriter, body any) { _ = json.NewEncoder(w).Encode(body) }

func newStandIn(t *testing.T, origin gittest.Repository) *standIn {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	s := &standIn{
		mux: http.NewServeMux(), origin: origin, login: actionsBot, faults: map[string][]fault{},
		requests: map[string]int{},
	}
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: "/" + repository,
		Env: append([]string{"GIT_PROJECT_ROOT=" + origin.Dir + "/.git", "GIT_HTTP_EXPORT_ALL=1"}, gittest.Env...)}
	s.handle("/"+repository+"/", "Basic "+gitCredentials, backend.ServeHTTP)
	for route, handler := range map[string]http.HandlerFunc{
		lists:   s.listComments,
		posts:   s.writeComment,
		roles:   s.role,
		reviews: s.createReview,

		"GET " + api + "/pulls/{number}/files":    s.changedFiles,
		"GET " + api + "/pulls/{number}/comments": s.listSuggestions,
		"PATCH " + api + "/pulls/comments/{id}":   s.changeSuggestion,
		"DELETE " + api + "/pulls/comments/{id}":  s.changeSuggestion,

		"PATCH " + api + "/issues/comments/{id}":                          s.writeComment,
		"DELETE " + api + "/issues/comments/{id}":                         s.deleteComment,
		"GET " + api + "/pulls/{number}":                                  s.pull,
		"GET " + api + "/commits/{commit}/pulls":                          s.pullsOfCommit,
		"GET " + api + "/compare/{commits}":                               s.compare,
		"GET " + api + "/git/matching-refs/heads/gh-readonly-queue/main/": s.queueBranches,
		"GET /api/v3/user":                                                s.user,
		"POST /api/graphql":                                               s.graphQL,
	} {
		s.handle(route, "Bearer "+token, handler)
	}
	s.Server = httptest.NewServer(s.mux)
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) handle(route, authorization string, handler http.HandlerFunc) {
	s.mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		defer s.lock.Unlock()
		s.requests[route]++
		if !slices.Equal(r.Header.Values("Authorization"), []string{authorization}) {
			status(http.StatusUnauthorized)(w, r, nil)
		} else if pending := s.faults[route]; len(pending) > 0 {
			s.faults[route] = pending[1:]
			pending[0](w, r, func() { handler(httptest.NewRecorder(), r) })
		} else {
			handler(w, r)
		}
	})
}

func number(text string, fallback int) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return fallback
}

func account(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}

func (s *standIn) listComments(w http.ResponseWriter, r *http.Request) {
	all, created := []object{}, time.Now()
	for id, c := range s.comments {
		updated := created.Add(time.Second) // as GitHub stamps some that nobody edited
		if c.edited {
			updated = created.Add(time.Minute)
		}
		if !c.deleted && c.pull == number(r.PathValue("number"), 0) {
			all = append(all, object{
				"id": id, "node_id": strconv.Itoa(id), "user": account(c.login), "body": c.body,
				"created_at": created, "updated_at": updated,
			})
		}
	}
	size, page := min(number(r.FormValue("per_page"), 30), 100), number(r.FormValue("page"), 1)
	if page*size < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, s.URL, r.URL.Path, size, page+1))
	}
	reply(w, all[(page-1)*size:min(page*size, len(all))])
}

// writeComment edits anyone's comment, as GitHub does for a token that can write.
func (s *standIn) writeComment(w http.ResponseWriter, r *http.Request) {
	var request struct{ Body string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || utf8.RuneCountInString(request.Body) > 65536 {
		status(http.StatusUnprocessableEntity)(w, r, nil)
		return
	}
	id := number(r.PathValue("id"), len(s.comments))
	if r.Method == http.MethodPost {
		s.comments = append(s.comments, comment{pull: number(r.PathValue("number"), 0), login: s.login})
	}
	s.comments[id].body, s.comments[id].edited = request.Body, r.Method == http.MethodPatch
	s.comments[id].editor = s.login
	reply(w, object{"id": id})
}

func (s *standIn) deleteComment(w http.ResponseWriter, r *http.Request) {
	s.comments[number(r.PathValue("id"), 0)].deleted = true
	w.WriteHeader(http.StatusNoContent)
}

func (s *standIn) pullRequest(number int) object {
	return object{
		"number": number, "user": account(cmp.Or(s.authors[number], "author")), "head": object{"sha": s.head},
		"base": object{"ref": "main"},
	}
}

func (s *standIn) pull(w http.ResponseWriter, r *http.Request) {
	reply(w, s.pullRequest(number(r.PathValue("number"), 0)))
}

// pullsOfCommit also lists an open pull request that holds the commit.
func (s *standIn) pullsOfCommit(w http.ResponseWriter, r *http.Request) {
	pulls := []object{s.pullRequest(otherPull)}
	if number, ok := s.merged[r.PathValue("commit")]; ok {
		pulls = append(pulls, s.pullRequest(number))
		pulls[1]["merged_at"] = time.Now()
	}
	reply(w, pulls)
}

// role gives each login the role that it is named after.
func (s *standIn) role(w http.ResponseWriter, r *http.Request) {
	switch login := r.PathValue("login"); login {
	case "admin", "author", "helper[bot]":
		reply(w, object{"permission": "admin", "role_name": "admin"})
	case "write", "maintain", "custom":
		reply(w, object{"permission": "write", "role_name": login})
	default:
		reply(w, object{"permission": "read", "role_name": login})
	}
}

func (s *standIn) queueBranches(w http.ResponseWriter, _ *http.Request) {
	branches := []object{}
	for _, ref := range s.queue {
		branches = append(branches, object{"ref": ref, "object": object{"sha": s.origin.Git("rev-parse", ref)}})
	}
	reply(w, branches)
}

func (s *standIn) compare(w http.ResponseWriter, r *http.Request) {
	if base, head, _ := strings.Cut(r.PathValue("commits"), "..."); s.origin.Git("merge-base", base, head) == base {
		reply(w, object{"status": "ahead"})
	} else {
		reply(w, object{"status": "behind"})
	}
}

func (s *standIn) user(w http.ResponseWriter, r *http.Request) {
	if user := account(s.login); user["type"] == "User" {
		reply(w, user)
	} else {
		status(http.StatusForbidden)(w, r, nil)
	}
}

// graphQL answers for the viewer, or for one comment. It spells an app's login without the suffix that REST gives it.
func (s *standIn) graphQL(w http.ResponseWriter, r *http.Request) {
	var request struct{ Variables struct{ ID string } }
	if json.NewDecoder(r.Body).Decode(&request) != nil || request.Variables.ID == "" {
		reply(w, object{"data": object{"viewer": object{"login": s.login}}})
		return
	}
	actor := func(login string) object {
		return object{"login": strings.TrimSuffix(login, "[bot]"), "__typename": account(login)["type"]}
	}
	c := s.comments[number(request.Variables.ID, 0)]
	node := object{"body": c.body, "author": actor(c.login)}
	if c.edited {
		node["lastEditedAt"] = time.Now()
	}
	if c.edited && c.editor != "" { // an account that is gone has no name
		node["editor"] = actor(c.editor)
	}
	reply(w, object{"data": object{"node": node}})
}
