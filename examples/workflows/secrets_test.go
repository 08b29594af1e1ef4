package workflows_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/trust/gittest"
)

var (
	// keepsFiles matches the actions that let other jobs, or people, download files.
	keepsFiles  = regexp.MustCompile(`^actions/(upload-|cache)`)
	holdsNoPlan = regexp.MustCompile(`(\.enc|^\.bin/eksgate)$`)
	// showsPlan matches a command that prints plan JSON or a state, and toFile one that sends it to a file alone.
	showsPlan = regexp.MustCompile(`show .*-json.*|state pull.*|s3 cp .*tfstate.*|(cat|tee|jq) .*(plan\.json|state).*`)
	toFile    = regexp.MustCompile(`^(show|state pull) [^|]*> ?(\S+\.json\b|"\$state"$)`)
	wrapperOf = map[string]string{
		"hashicorp/setup-terraform": "terraform_wrapper", "opentofu/setup-opentofu": "tofu_wrapper",
	}
)

// leaks lists the ways in which a part of a workflow lets a plan out of its job.
func leaks(node any) (found []string) {
	switch node := node.(type) {
	case string:
		found = slices.DeleteFunc(showsPlan.FindAllString(node, -1), toFile.MatchString)
	case []any:
		for _, item := range node {
			found = append(found, leaks(item)...)
		}
	case map[string]any:
		found = slices.DeleteFunc(keptPaths(node), holdsNoPlan.MatchString)
		action, _, _ := strings.Cut(fmt.Sprint(node["uses"]), "@")
		with, _ := node["with"].(map[string]any)
		if input := wrapperOf[action]; input != "" && with[input] != false {
			found = append(found, input+", which copies what a command prints into the step's outputs")
		}
		for _, value := range node {
			found = append(found, leaks(value)...)
		}
	}
	return found
}

// keptPaths returns what a step of GitHub's, or an artifacts or cache section of GitLab's, keeps.
func keptPaths(node map[string]any) (paths []string) {
	if with, ok := node["with"].(map[string]any); ok && keepsFiles.MatchString(fmt.Sprint(node["uses"])) {
		paths = strings.Fields(fmt.Sprint(with["path"]))
	}
	for _, key := range []string{"artifacts", "cache"} {
		section, _ := node[key].(map[string]any)
		listed, _ := section["paths"].([]any)
		for _, path := range listed {
			paths = append(paths, fmt.Sprint(path))
		}
		if section["untracked"] == true {
			paths = append(paths, "untracked files")
		}
	}
	return paths
}

func leaksIn(t *testing.T, text string) []string {
	t.Helper()
	var workflow any
	if err := yaml.Unmarshal([]byte(text), &workflow); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return leaks(workflow)
}

func TestNoRecipeLetsAPlanOut(t *testing.T) {
	files, err := doublestar.FilepathGlob("../../{examples/**/*.{yml,yaml},docs/*.md,README.md}")
	if err != nil || !slices.Contains(files, filepath.FromSlash("../../examples/workflows/matrix.yml")) {
		t.Fatalf("got %q and %v, want the recipes", files, err)
	}
	snippet := regexp.MustCompile("(?s)```yaml\n(.*?)```")
	for _, file := range files {
		texts := []string{read(t, file)}
		if filepath.Ext(file) == ".md" {
			texts = nil
			for _, match := range snippet.FindAllStringSubmatch(read(t, file), -1) {
				texts = append(texts, match[1])
			}
		}
		for _, text := range texts {
			for _, leak := range leaksIn(t, text) {
				t.Errorf("%s may publish a plan: %s", file, leak)
			}
		}
	}
}

func TestEachWayToLetAPlanOutIsSeen(t *testing.T) {
	for _, text := range []string{
		"steps: [{uses: actions/upload-artifact@v7, with: {path: plans}}]",
		"steps: [{uses: actions/cache/save@v5, with: {path: infra/tfplan}}]",
		"steps: [{uses: hashicorp/setup-terraform@v4}]",
		"steps: [{run: terraform show -json tfplan | tee plan.json}]",
		"steps: [{run: cat plan.json >> $GITHUB_STEP_SUMMARY}]",
		"plan: {artifacts: {paths: [infra/plan.json], access: none}}",
		"steps: [{run: terraform state pull | tee state.json}]",
		"steps: [{run: aws s3 cp s3://bucket/eks.tfstate -}]",
		"steps: [{uses: actions/upload-artifact@v7, with: {path: states}}]",
		"plan: {cache: {untracked: true}}",
	} {
		if len(leaksIn(t, text)) == 0 {
			t.Errorf("no leak is seen in %s", text)
		}
	}
}

func TestMatrixPlansTravelEncrypted(t *testing.T) {
	step := func(job string, path ...any) string {
		return field(t, "matrix.yml", append([]any{"jobs", job, "steps"}, path...)...).(string)
	}
	encrypt, uploaded, decrypt := step("plan", 4, "run"), step("plan", 5, "with", "path"), step("eksgate", 2, "run")
	key := "PLAN_KEY=" + strings.Repeat("k", 32)
	planned := gittest.Init(t, t.TempDir(), gittest.Files{
		"infra/eks/plan.json": read(t, sample(blocking+"/plan.json")),
		"infra/iam/plan.json": read(t, sample(clean+"/plan.json")),
	}).Dir
	shell(t, planned, encrypt, 1, "ROOT=eks", "PLAN_KEY=")
	shell(t, planned, encrypt, 0, "ROOT=eks", key)
	shell(t, planned, encrypt, 0, "ROOT=iam", key)

	artifacts, err := doublestar.Glob(os.DirFS(planned), uploaded)
	if err != nil {
		t.Fatal(err)
	}
	// An artifact's paths begin at the pattern's first wildcard.
	base, _ := doublestar.SplitPattern(uploaded)
	downloaded := gittest.Files{}
	for _, path := range artifacts {
		text := read(t, filepath.Join(planned, path))
		if strings.Contains(text, "resource_changes") {
			t.Errorf("%s is in clear", path)
		}
		downloaded[step("eksgate", 1, "with", "path")+strings.TrimPrefix(path, base)] = text
	}
	checking := gittest.Init(t, t.TempDir(), downloaded).Dir
	shell(t, checking, decrypt, 0, key)
	out := shell(t, checking, `eksgate check --expect 2 "$PLAN"`, 1, "PLAN="+step("eksgate", 3, "with", "plan"))
	if !strings.Contains(out, "error[stale-access-entry]") || !strings.Contains(out, "plans/eks/plan.json") {
		t.Errorf("the plan of eks is not judged in:\n%s", out)
	}
}
