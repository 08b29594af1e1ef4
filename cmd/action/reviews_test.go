package main

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// suggestion is a comment of a review, in the stand-in.
type suggestion struct {
	Path      string `json:"path"`
	Body      string `json:"body"`
	Side      string `json:"side"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line"`
	StartSide string `json:"start_side"`

	login             string
	replyTo           int
	outdated, deleted bool
}

func (s *standIn) patchOf(path string) string {
	_, hunks, _ := strings.Cut(s.origin.Git("diff", s.base+"..."+s.head, "--", path), "\n@@")
	return "@@" + hunks
}

func (s *standIn) changedFiles(w http.ResponseWriter, _ *http.Request) {
	files := []object{}
	for path := range strings.FieldsSeq(s.origin.Git("diff", "--name-only", s.base+"..."+s.head)) {
		files = append(files, object{"filename": path, "patch": s.patchOf(path)})
	}
	reply(w, files)
}

var hunkRange = regexp.MustCompile(`(?m)^@@ \S+ \+(\d+),(\d+)`)

// createReview refuses the whole review unless each comment lies in one hunk, and a range has more than one line.
func (s *standIn) createReview(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Commit   string `json:"commit_id"`
		Event    string
		Comments []suggestion
	}
	isValid := func(c suggestion) bool {
		first, isRange := c.Line, c.StartLine != 0 || c.StartSide != ""
		if isRange {
			first = c.StartLine
		}
		inHunk := slices.ContainsFunc(hunkRange.FindAllStringSubmatch(s.patchOf(c.Path), -1), func(hunk []string) bool {
			return number(hunk[1], 0) <= first && c.Line < number(hunk[1], 0)+number(hunk[2], 0)
		})
		return inHunk && c.Side == "RIGHT" && (!isRange || first < c.Line && c.StartSide == "RIGHT")
	}
	err := json.NewDecoder(r.Body).Decode(&review)
	if err != nil || review.Commit != s.head || review.Event != "COMMENT" ||
		slices.ContainsFunc(review.Comments, func(c suggestion) bool { return !isValid(c) }) {
		status(http.StatusUnprocessableEntity)(w, r, nil)
		return
	}
	for _, c := range review.Comments {
		c.login = s.login
		s.suggestions = append(s.suggestions, c)
	}
	reply(w, object{"id": 1})
}

func (s *standIn) listSuggestions(w http.ResponseWriter, _ *http.Request) {
	all := []object{}
	for i, c := range s.suggestions {
		listed := object{"id": i + 1, "user": account(c.login), "body": c.Body, "in_reply_to_id": c.replyTo}
		if !c.outdated {
			listed["line"] = c.Line
		}
		if !c.deleted {
			all = append(all, listed)
		}
	}
	reply(w, all)
}

func (s *standIn) changeSuggestion(w http.ResponseWriter, r *http.Request) {
	c := &s.suggestions[number(r.PathValue("id"), 0)-1]
	c.deleted = r.Method == http.MethodDelete
	if !c.deleted {
		_ = json.NewDecoder(r.Body).Decode(c) // a test sees the body that is left
	}
	reply(w, object{})
}
