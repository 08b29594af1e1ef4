package inventory

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Setting is one argument of a provider.
type Setting struct {
	// Name is the argument's, such as host or exec.api_version. The options in exec.args
	// appear as exec.role and exec.profile. exec.env appears only if it may select credentials.
	Name string `json:"name"`
	// State says whether Terraform knew the value while planning. It is opaque when a local hides that.
	State string `json:"state" jsonschema:"enum=known,enum=unknown,enum=opaque"`
	// Value is given for the few settings that hold no credentials, and only if it is revealed.
	Value string `json:"value"`
	// Sources lists the clusters and cluster data sources that it reads.
	Sources []Source `json:"sources"`
	// Trace leads to the change that makes it unknown, or may.
	Trace []resolve.Step `json:"trace"`
}

// Source is a cluster, or a data source of one, that feeds a provider.
type Source struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	Data    bool   `json:"data"`
	// Postponable is true for a data source that waits for a resource of its own state whenever that changes.
	Postponable bool           `json:"postponable"`
	Trace       []resolve.Step `json:"trace"`
}

var (
	sourceTypes = []string{"aws_eks_cluster", "aws_eks_cluster_auth"}
	// settingAttributes gives, for the settings that a cluster feeds, the attribute that does.
	settingAttributes = map[string]string{"host": "endpoint", "cluster_ca_certificate": "certificate_authority", "token": "token", "exec.args": "name"}
	settingNames      = []string{
		"host", "cluster_ca_certificate", "token", "client_certificate", "config_path", "config_paths", "config_context",
		"config_context_cluster", "load_config_file", "exec.api_version", "exec.command", "exec.args", "exec.env",
	}
	printableSettings = []string{"exec.api_version", "config_context"}
)

func (rd *reader) provider(config *tfjson.ProviderConfig) *Provider {
	p := &Provider{
		Plan: rd.Plan.Path, Type: providerType(config), Declared: len(config.Expressions) > 0 || rd.resolver.Declares(config),
		Address: addr.Join(config.ModuleAddress, "provider", config.Name, config.Alias), awsProvider: "aws",
	}
	answers := map[string]resolve.Answer{}
	for _, name := range settingNames {
		path := strings.Split(name, ".")
		if p.Type == "helm" {
			path = append([]string{"kubernetes"}, path...)
		}
		if answer := narrowPooled(name, rd.resolver.Setting(config, path...)); answer.Written && counts(name, answer) {
			answers[name] = answer
			p.Settings = append(p.Settings, rd.setting(name, answer))
		}
	}
	rd.readExecOptions(p, answers["exec.args"])
	rd.findCluster(p, answers)
	rd.findRunner(p, answers)
	return p
}

var selectsCredentials = regexp.MustCompile(`^AWS_.*(PROFILE|ACCESS_KEY|ROLE|TOKEN|_FILE)`)

// counts reports whether a setting that is written has any effect on who signs in where.
func counts(name string, answer resolve.Answer) bool {
	switch {
	case name == "exec.env":
		return answer.Applied.Data == nil || slices.ContainsFunc(answer.Applied.Keys(), selectsCredentials.MatchString)
	case strings.HasPrefix(name, "config_context"): // often a variable that is left empty
		return len(answer.Origins) > 0 && !answer.Applied.Known() ||
			slices.ContainsFunc(append(answer.Applied.Leaves(), answer.Inputs...), func(input val.Value) bool { return input.Text() != "" })
	}
	return true
}

// narrowPooled picks one setting's share out of the references that Helm 3's single argument pools.
func narrowPooled(name string, answer resolve.Answer) resolve.Answer {
	if answer.Pooled {
		answer.Origins = slices.DeleteFunc(answer.Origins, func(origin resolve.Origin) bool {
			return !origin.Candidate && (origin.Attribute != settingAttributes[name] || !typeAmong(origin.Resource, sourceTypes))
		})
		answer.Written = name == "host" || slices.ContainsFunc(answer.Origins, func(origin resolve.Origin) bool { return !origin.Candidate })
	}
	return answer
}

func (rd *reader) setting(name string, answer resolve.Answer) Setting {
	setting := Setting{Name: name, State: "known"}
	for _, origin := range answer.Origins {
		r := origin.Resource
		// A token behind a local can hardly be another than the one that the configuration reads.
		likely := name == "token" && !answer.Pooled && r.Type == "aws_eks_cluster_auth"
		if (!origin.Candidate || likely) && typeAmong(r, sourceTypes) && !slices.ContainsFunc(setting.Sources, func(s Source) bool { return s.Address == r.Address }) {
			setting.Sources = append(setting.Sources, Source{r.Address, r.Type, r.IsData(), r.IsData() && rd.waitsForResources(r), origin.Trace})
		}
	}
	switch {
	case answer.Planned.Known():
		if slices.Contains(printableSettings, name) {
			setting.Value = rd.soleText(answer, anyText)
		} else if answer.Planned.Data == false {
			setting.Value = "false"
		}
	case rd.whyUnknown(answer.Origins) != nil:
		setting.State, setting.Trace = "unknown", rd.whyUnknown(answer.Origins)
	case slices.ContainsFunc(answer.Origins, func(origin resolve.Origin) bool { return origin.Candidate }):
		setting.State = "opaque"
		suspects := slices.DeleteFunc(slices.Clone(answer.Origins), func(o resolve.Origin) bool {
			return !typeAmong(o.Resource, sourceTypes) || !isRenewed(o.Resource)
		})
		if suspects = prefer(suspects, func(o resolve.Origin) bool { return o.Resource.Type == "aws_eks_cluster" }); len(suspects) > 0 {
			setting.Trace = rd.resolver.Cause(suspects[0])
		}
	case name == "exec.api_version":
		setting.Value = rd.soleText(answer, func(text string) bool { return strings.HasPrefix(text, "client.authentication.k8s.io/") })
	}
	return setting
}

func (rd *reader) waitsForResources(data *planparse.Resource) bool {
	before, _ := rd.resolver.Prerequisites(data)
	return slices.ContainsFunc(before, func(r *planparse.Resource) bool { return !r.IsData() && typeAmong(r, clusterTypes) })
}

// option returns the value of a command line option in exec.args.
func (rd *reader) option(args resolve.Answer, names ...string) string {
	words := args.Applied.Items()
	for i, word := range words {
		name, value, joined := strings.Cut(word.Text(), "=")
		if !joined && i+1 < len(words) {
			value = words[i+1].Text()
		}
		if slices.Contains(names, name) {
			return rd.text(val.Value{Data: cmp.Or(value, "unknown"), Sensitive: slices.ContainsFunc(args.Inputs, val.Value.Secret)})
		}
	}
	return ""
}

func (rd *reader) readExecOptions(p *Provider, args resolve.Answer) {
	if !args.Written {
		return
	}
	role := Setting{Name: "exec.role", State: "known", Value: rd.option(args, "--role-arn", "--role", "-r")}
	if args.Applied.Data == nil {
		// A list that holds any reference loses its literals, so a role may be passed unseen.
		if role.Value = rd.soleText(args, isRoleARN); role.Value == "" {
			role.State = "opaque"
		}
	}
	if role.Value != "" || role.State == "opaque" {
		p.Settings = append(p.Settings, role)
	}
	if profile := rd.option(args, "--profile"); profile != "" {
		p.Settings = append(p.Settings, Setting{Name: "exec.profile", State: "known", Value: profile})
	}
}

// findCluster takes the cluster that the host resolves to, else the one that is named for signing in.
func (rd *reader) findCluster(p *Provider, answers map[string]resolve.Answer) {
	for _, name := range []string{"host", "token", "exec.args"} {
		found := slices.DeleteFunc(slices.Clone(answers[name].Origins), func(o resolve.Origin) bool { return o.Candidate || !typeAmong(o.Resource, sourceTypes) })
		if host := answers[name].Applied.Text(); name == "host" {
			found = prefer(found, func(o resolve.Origin) bool { return host != "" && o.Resource.After.Get("endpoint").Text() == host })
		}
		if len(found) > 0 && !slices.ContainsFunc(found, func(o resolve.Origin) bool { return o.Resource != found[0].Resource }) {
			p.ClusterRef, p.awsProvider = rd.after(found[0].Resource).ownClusterRef(), rd.providerKey(found[0].Resource)
			return
		}
	}
	host, hasHost := answers["host"]
	p.Endpoint = rd.soleText(host, func(text string) bool { return strings.HasPrefix(text, "https://") })
	p.Name = rd.option(answers["exec.args"], "--cluster-name", "--cluster-id", "-i")
	if context, err := arn.Parse(answers["config_context"].Applied.Text()); err == nil && context.Service == "eks" {
		p.ClusterRef = ClusterRef{Name: lastSegment(context.Resource), Account: context.AccountID, Region: context.Region}
	}
	p.Presumed = hasHost && p.Name == "" && p.Endpoint == ""
}

// findRunner works out who signs in. exec does not inherit the role that the AWS provider assumes.
func (rd *reader) findRunner(p *Provider, answers map[string]resolve.Answer) {
	caller := rd.callerOf(p.awsProvider)
	p.AWSProfile = rd.sets(p.awsProvider, "profile")
	if rd.sets(p.awsProvider, "assume_role", "role_arn") {
		p.AssumedRole = cmp.Or(caller.ARN, "unknown")
	}
	if profile := p.setting("exec.profile"); profile != nil && p.AWSProfile && p.AssumedRole == "" {
		p.sharesProfile = profile.Value == rd.soleText(rd.resolver.Setting(rd.plan.Config.ProviderConfigs[p.awsProvider], "profile"), anyText)
	}
	switch role := p.setting("exec.role"); {
	case role != nil && isRoleARN(role.Value):
		p.Runner = Caller{ARN: role.Value, Source: "exec"}
		if iam.Identity(role.Value) == iam.Identity(p.AssumedRole) {
			p.AssumedRole = role.Value // a caller's session lacks the path
		}
	case p.SignsInApart():
	case answers["exec.args"].Written && (p.AssumedRole != "" || p.AWSProfile && !p.sharesProfile) && role == nil:
	default:
		p.Runner = caller
	}
}

// SignsInApart reports whether the provider brings credentials of its own, and so is not whoever runs Terraform.
func (p *Provider) SignsInApart() bool {
	return slices.ContainsFunc(p.Settings, func(s Setting) bool {
		return s.Name == "exec.role" && s.Value != "" || s.Name == "exec.profile" && !p.sharesProfile ||
			slices.Contains([]string{"exec.env", "client_certificate", "config_path", "config_paths"}, s.Name)
	})
}

func (p *Provider) setting(name string) *Setting {
	if i := slices.IndexFunc(p.Settings, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return &p.Settings[i]
	}
	return nil
}
