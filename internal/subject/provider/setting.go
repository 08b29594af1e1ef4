package provider

import (
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var (
	sourceTypes = []string{"aws_eks_cluster", "aws_eks_cluster_auth"}
	// settingAttributes gives, for the settings that a cluster feeds, the attribute that does.
	settingAttributes = map[string]string{
		"host": "endpoint", "cluster_ca_certificate": "certificate_authority", "token": "token", "exec.args": "name",
	}
	settingNames = []string{
		"host", "cluster_ca_certificate", "token", "client_certificate", "config_path", "config_paths",
		"config_context",
		"config_context_cluster", "load_config_file", "exec.api_version", "exec.command", "exec.args", "exec.env",
	}
	printableSettings = []string{"exec.api_version", "config_context"}
)

func readProvider(rd *reading.Reader, config *tfjson.ProviderConfig) *Config {
	p := &Config{awsProvider: "aws"}
	p.Provider = eks.Provider{
		Plan: rd.Path(), Type: eks.ProviderType(reading.ProviderType(config)),
		Declared: len(config.Expressions) > 0 || rd.Resolver.Declares(config),
		Address:  addr.Join(config.ModuleAddress, "provider", config.Name, config.Alias),
		Module:   config.ModuleAddress, Reference: eks.AddressPart(addr.Join(config.Name, config.Alias)),
	}
	answers := map[string]resolve.Lineage{}
	for _, name := range settingNames {
		if answer := narrowPooled(name, rd.Resolver.Setting(config, p.pathOf(name)...)); answer.Written &&
			counts(name, answer) {
			answers[name] = answer
			p.Settings = append(p.Settings, readSetting(rd, name, answer))
		}
	}
	p.Anonymous = answers["host"].Written && !answers["host"].Pooled && !signsIn(rd, p, config)
	readExecOptions(rd, p, answers["exec.args"])
	findCluster(rd, p, answers)
	findRunner(rd, p, answers)
	return p
}

func (p *Config) pathOf(setting string) []string {
	if p.Type == "helm" {
		setting = "kubernetes." + setting
	}
	return strings.Split(setting, ".")
}

func signsIn(rd *reading.Reader, p *Config, config *tfjson.ProviderConfig) bool {
	return slices.ContainsFunc([]string{
		"token", "exec", "client_certificate", "username", "config_path", "config_paths",
	}, func(name string) bool {
		return rd.Resolver.Setting(config, p.pathOf(name)...).Written
	})
}

var selectsCredentials = regexp.MustCompile(`^AWS_.*(PROFILE|ACCESS_KEY|ROLE|TOKEN|_FILE)`)

// counts reports whether a setting that is written has any effect on who signs in where.
func counts(name string, answer resolve.Lineage) bool {
	switch {
	case name == "exec.env":
		return answer.Applied.Data == nil || slices.ContainsFunc(answer.Applied.Keys(), selectsCredentials.MatchString)
	case strings.HasPrefix(name, "config_context"): // often a variable that is left empty
		readsAnything := len(answer.Origins) > 0 || answer.Opaque()
		isUnknown := readsAnything && !answer.Applied.Known()
		return isUnknown || slices.ContainsFunc(append(answer.Applied.Leaves(), answer.Inputs...),
			func(input val.Value) bool { return input.Text() != "" })
	}
	return true
}

// narrowPooled picks one setting's share out of the references that Helm 3's single argument pools.
func narrowPooled(name string, answer resolve.Lineage) resolve.Lineage {
	if answer.Pooled {
		answer.Origins = slices.DeleteFunc(answer.Origins, func(origin resolve.Origin) bool {
			return origin.Attribute != settingAttributes[name] || !reading.TypeAmong(origin.Resource, sourceTypes)
		})
		answer.Written = name == "host" || len(answer.Origins) > 0
	}
	return answer
}

func readSetting(rd *reading.Reader, name string, answer resolve.Lineage) eks.Setting {
	setting := eks.Setting{Name: name, State: "known"}
	origins := answer.Origins
	if name == "token" && !answer.Pooled {
		// A token behind a local can hardly be another than the one that the configuration reads.
		origins = slices.Concat(origins, candidates(rd, answer, "aws_eks_cluster_auth"))
	}
	for _, origin := range origins {
		r := origin.Resource
		if reading.TypeAmong(r, sourceTypes) &&
			!slices.ContainsFunc(setting.Sources, func(s eks.Source) bool { return s.Address == r.Address }) {
			setting.Sources = append(setting.Sources, eks.Source{
				Address: r.Address, Type: r.Type, Data: r.IsData(), Mode: eks.ResourceMode(r.Mode),
				Module: r.Module, AddressParts: reading.PartsOf(r),
				Postponable: r.IsData() && isPostponable(rd, r), Trace: reading.Steps(origin.Trace),
			})
		}
	}
	switch {
	case answer.Planned.Known():
		if slices.Contains(printableSettings, name) {
			setting.Value = rd.SoleText(answer, reading.AnyText)
		} else if answer.Planned.Data == false {
			setting.Value = "false"
		}
	case rd.WhyUnknown(answer.Origins) != nil:
		setting.State, setting.Trace = "unknown", rd.WhyUnknown(answer.Origins)
	case answer.Opaque():
		setting.State = "opaque"
		suspects := slices.DeleteFunc(slices.Concat(answer.Origins,
			candidates(rd, answer, sourceTypes...)), func(o resolve.Origin) bool {
			return !reading.TypeAmong(o.Resource, sourceTypes) || !reading.IsRenewed(o.Resource)
		})
		suspects = fact.Prefer(suspects, func(o resolve.Origin) bool { return o.Resource.Type == "aws_eks_cluster" })
		if len(suspects) > 0 {
			setting.Trace = reading.Steps(rd.Resolver.Cause(suspects[0]))
		}
	case name == "exec.api_version":
		setting.Value = rd.SoleText(answer, func(text string) bool {
			return strings.HasPrefix(text, "client.authentication.k8s.io/")
		})
	}
	return setting
}

// candidates lists the resources of some types that a setting may read through a local.
func candidates(rd *reading.Reader, answer resolve.Lineage, types ...string) []resolve.Origin {
	var found []resolve.Origin
	for _, r := range rd.All(types...) {
		if origin, ok := answer.Candidate(r); ok {
			found = append(found, origin)
		}
	}
	return found
}

func isPostponable(rd *reading.Reader, data *planparse.Resource) bool {
	return slices.ContainsFunc(rd.Managed(cluster.Types...), func(c *planparse.Resource) bool {
		return c.Remains() && rd.Resolver.Postpones(c, data)
	})
}
