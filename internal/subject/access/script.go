package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var (
	namesAWSAuth = regexp.MustCompile(`aws[-_]auth|mapRoles|mapUsers`)
	kubectlVerb  = regexp.MustCompile(`kubectl\b[^|;&]*?\b(patch|edit|replace|apply|create|delete)\b`)
	eksctlVerb   = regexp.MustCompile(`\b(create|delete) iamidentitymapping\b`)
)

// readScript returns the writer for a provisioner or a job that edits aws-auth.
func readScript(s reading.Side) *Writer {
	w := &Writer{Writes: eks.WritesScript, Method: "apply"}
	var words []val.Value
	switch config := s.Reader.Resolver.Config(s.Resource); {
	case s.Type == "kubernetes_job" || s.Type == "kubernetes_job_v1":
		words, w.InCluster = containerWords(s.Value("spec")), true
	case reading.TypeAmong(s.Resource, provider.ManifestTypes) && provider.Manifest(s).Get("kind").Text() == "Job":
		words, w.InCluster = containerWords(provider.Manifest(s).Get("spec")), true
	case config != nil && len(config.Provisioners) > 0:
		for i := range config.Provisioners {
			words = append(words, s.Reader.Resolver.Provisioner(s.Resource, i)...)
		}
		words = slices.Concat(words, s.Value("triggers").Leaves(), s.Value("input").Leaves(),
			s.Value("triggers_replace").Leaves())
	default:
		return nil
	}
	var joined strings.Builder
	for _, word := range words {
		joined.WriteString(word.Text() + " ")
	}
	text := joined.String()
	verb := kubectlVerb.FindStringSubmatch(text)
	// Without source a command that interpolates is invisible. Rows among its triggers give it away.
	carriesRows := !strings.Contains(text, "kubectl") && !w.InCluster && strings.Contains(text, "rolearn")
	kubectlLeavesIt := verb == nil || !namesAWSAuth.MatchString(text)
	if !eksctlVerb.MatchString(text) && !carriesRows && !mayPatchUnseen(s, text) && kubectlLeavesIt {
		return nil
	}
	if verb != nil && slices.Contains([]string{"patch", "edit", "replace"}, verb[1]) {
		w.Method = "patch"
	}
	w.ClusterRef, w.Order = cluster.Behind(s.Reader, s.Resource), orderOf(s.Reader, s.Resource)
	if w.InCluster {
		w.ClusterRef = provider.Of(s.Reader, s.Resource).Reaches
	}
	return w
}

// containerWords returns the command lines of a job's containers. An image named after kubectl runs it.
func containerWords(spec val.Value) []val.Value {
	pod := spec.Get("template", "spec")
	var words []val.Value
	for _, container := range slices.Concat(pod.Get("container").Items(), pod.Get("containers").Items()) {
		words = slices.Concat(words, container.Get("image").Leaves(), container.Get("command").Leaves(),
			container.Get("args").Leaves())
	}
	return words
}

// mayPatchUnseen reports whether a job runs kubectl with a command that is unknown until the apply,
// beside a Role that exists to let something write aws-auth.
func mayPatchUnseen(s reading.Side, text string) bool {
	container := s.Value("spec", "template", "spec", "container")
	commandInSight := container.Get("command").Known() && container.Get("args").Known()
	if !strings.Contains(text, "kubectl") || commandInSight {
		return false
	}
	return slices.ContainsFunc(s.Reader.Managed("kubernetes_role",
		"kubernetes_role_v1"), func(role *planparse.Resource) bool {
		return role.Module == s.Module &&
			slices.ContainsFunc(role.After.Get("rule").Items(), func(rule val.Value) bool {
				return slices.Contains(s.Reader.Texts(rule.Get("resource_names")), "aws-auth") &&
					slices.ContainsFunc(s.Reader.Texts(rule.Get("verbs")), func(verb string) bool {
						return verb == "patch" || verb == "update"
					})
			})
	})
}
