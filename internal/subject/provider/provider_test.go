package provider_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func firstProvider(t *testing.T, name string) eks.Provider {
	t.Helper()
	return subjecttest.Case{Name: name}.Model(t).Providers[0]
}

func TestOnlyADirectReferencePostponesADataSource(t *testing.T) {
	for name, want := range map[string]bool{
		"ok-provider-data-source-cluster-unchanged": true, "ok-token-from-module-output-tag-change": false,
	} {
		postponable := false
		for _, setting := range firstProvider(t, name).Settings {
			for _, source := range setting.Sources {
				postponable = postponable || source.Postponable
			}
		}
		subjecttest.Equal(t, name, postponable, want)
	}
}

func TestSlowChanges(t *testing.T) {
	subjecttest.Equal(t, "an upgrade", len(firstProvider(t, "provider-token-frozen-across-upgrade").SlowChanges), 1)
	subjecttest.Equal(t, "a tag", firstProvider(t, "ok-token-from-module-output-tag-change").SlowChanges, nil)
}

func TestAnonymous(t *testing.T) {
	subjecttest.Equal(t, "with a host alone",
		firstProvider(t, "provider-without-credentials-new-cluster").Anonymous, true)
	subjecttest.Equal(t, "with exec", firstProvider(t, "ok-provider-exec-passes-assumed-role").Anonymous, false)
}

func TestATokenBehindALocalIsTheOneThatThePlanReads(t *testing.T) {
	token := subjecttest.Find(t, firstProvider(t, "ok-namespace-added-with-token-from-local").Settings,
		func(s eks.Setting) bool { return s.Name == "token" })
	subjecttest.Equal(t, "sources", len(token.Sources), 1)
}
