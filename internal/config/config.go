// Package config reads .eksgate.yaml.
package config

import (
	"go.yaml.in/yaml/v3"
)

const (
	// DefaultPath is where the config is looked for.
	DefaultPath = ".eksgate.yaml"
	// MaxSize bounds the file.
	MaxSize = 1 << 20
)

// Config is the content of the file. Everything is optional, and "*" is the only wildcard.
type Config struct {
	// Rules sets the level of rules, by ID.
	Rules map[string]Level `yaml:"rules"`
	// Overrides sets other levels on some clusters. A later one wins.
	Overrides []Override `yaml:"overrides"`
	// Runners lists who runs Terraform. An account of "*" is the cluster's own.
	Runners []Runner `yaml:"runners"`
	// Protected lists the principals for whom losing any access is an error.
	Protected []Protected `yaml:"protected"`
	Waivers   []Waiver    `yaml:"waivers"`
	// Accept says who may accept a finding in a pull request comment.
	Accept Accept `yaml:"accept"`
	Policy Policy `yaml:"policy"`
	Live   Live   `yaml:"live"`

	path     string
	mentions []*yaml.Node // of rule IDs
}

// Override sets the level of rules on some clusters.
type Override struct {
	// Cluster matches a name or an ARN.
	Cluster string           `yaml:"cluster" jsonschema:"required"`
	Rules   map[string]Level `yaml:"rules" jsonschema:"required"`
}

// Runner is an identity that runs Terraform.
type Runner struct {
	Principal string `yaml:"principal" jsonschema:"required"`
}

// Protected is a principal that must keep its access, or a workload that must keep its role.
type Protected struct {
	Principal string `yaml:"principal" jsonschema:"oneof_required=principal"`
	// Workload is NAMESPACE/SERVICE-ACCOUNT.
	Workload string `yaml:"workload" jsonschema:"oneof_required=workload"`
	// Cluster matches a name or an ARN. Without it, every cluster is meant.
	Cluster string `yaml:"cluster"`
}

// Waiver sets findings aside until a date. Every scope that it gives must match.
type Waiver struct {
	Rule string `yaml:"rule" jsonschema:"required"`
	// Cluster matches a name or an ARN.
	Cluster   string `yaml:"cluster"`
	Address   string `yaml:"address"`
	Principal string `yaml:"principal"`
	// Plan is relative to the config file.
	Plan   string `yaml:"plan"`
	Reason string `yaml:"reason" jsonschema:"required"`
	// Expires is the last day on which it applies, in UTC.
	Expires Date `yaml:"expires" jsonschema:"required"`
}

// Accept says who may accept a finding.
type Accept struct {
	// Role is the least role on the repository that may. The default is write.
	Role Role `yaml:"role"`
	// Author lets the author of a pull request accept its findings.
	Author bool `yaml:"author"`
}

// Policy says which custom rules to run. Paths are relative to the config file.
type Policy struct {
	Paths []string `yaml:"paths"`
	// Namespaces lists the packages of conftest policies to run. The default is main.
	Namespaces []string `yaml:"namespaces"`
	// Data lists JSON and YAML files, or folders of them, to load under data.
	Data []string `yaml:"data"`
	// Bundles lists shared policies, each pinned: oci://HOST/NAME@sha256:DIGEST or git::URL//FOLDER?ref=COMMIT.
	Bundles []string `yaml:"bundles"`
}

// Live says where to read clusters besides the credentials' own account and region, and what to leave out.
type Live struct {
	// Role is assumed in each cluster's account. An account of "*" is that one.
	Role string `yaml:"role"`
	// Accounts and Regions are where an audit looks for clusters. A check looks there too, for those that it touches.
	Accounts []string `yaml:"accounts"`
	Regions  []string `yaml:"regions"`
	// Skip lists the parts that are knowingly not read. What depends on them is not judged against them.
	Skip Parts `yaml:"skip"`
}

// Default returns the config of a repository that has no file.
func Default() *Config {
	return &Config{Accept: Accept{Role: "write"}}
}
