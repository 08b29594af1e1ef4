package github

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/eksgate/eksgate/internal/fix"
)

// hunk is a run of lines that a pull request's diff shows, as its head has them.
type hunk struct {
	start int
	lines []string
}

// diffs returns the hunks of each file. GitHub gives none for a very large one.
func (c *api) diffs(ctx context.Context, number int) (map[string][]hunk, error) {
	files, err := retry(ctx, func() ([]*github.CommitFile, error) {
		return collect(c.PullRequests.ListFilesIter(ctx, c.owner, c.repo, number,
			&github.ListOptions{PerPage: pageSize}))
	})
	diffs := map[string][]hunk{}
	for _, file := range files {
		diffs[file.GetFilename()] = hunksOf(file.GetPatch())
	}
	return diffs, err
}

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)`)

func hunksOf(patch string) (hunks []hunk) {
	for line := range strings.Lines(patch) {
		if header := hunkHeader.FindStringSubmatch(line); header != nil {
			start, _ := strconv.Atoi(header[1]) // the pattern takes only digits
			hunks = append(hunks, hunk{start: start})
		} else if len(hunks) > 0 && (line[0] == ' ' || line[0] == '+') {
			hunks[len(hunks)-1].lines = append(hunks[len(hunks)-1].lines, line[1:])
		}
	}
	return hunks
}

// holds compares the text too, because the checkout is a merge whose lines may lie elsewhere than the head's.
func (h hunk) holds(e fix.Lines) bool {
	if e.StartLine < h.start || e.EndLine >= h.start+len(h.lines) {
		return false
	}
	bare := func(text string) string { return strings.TrimSuffix(strings.ReplaceAll(text, "\r", ""), "\n") }
	return bare(strings.Join(h.lines[e.StartLine-h.start:e.EndLine-h.start+1], "")) == bare(e.Old)
}
