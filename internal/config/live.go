package config

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

var accountID = regexp.MustCompile(`^\d{12}$`)

// Part is a part of a live read, or kubernetes for all that a cluster's own endpoint serves.
type Part string

const kubernetes Part = "kubernetes"

// Parts is a list of parts.
type Parts []Part

// UnmarshalYAML says how to write a part that is given without its list.
func (p *Parts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return fmt.Errorf("line %d: skip takes a list. Write it as [%s]", node.Line, node.Value)
	}
	return node.Decode((*[]Part)(p))
}

// UnmarshalYAML reads a part in any letter case.
func (p *Part) UnmarshalYAML(node *yaml.Node) error {
	choices := []string{string(kubernetes)}
	for _, part := range eks.LiveParts {
		choices = append(choices, string(part))
	}
	return choose(node, "part", choices, (*string)(p))
}

// Skipped lists the parts that are not read.
func (l *Live) Skipped() []eks.LivePart {
	var parts []eks.LivePart
	for _, part := range l.Skip {
		if part == kubernetes {
			parts = append(parts, eks.KubernetesParts...)
		} else {
			parts = append(parts, eks.LivePart(part))
		}
	}
	return parts
}

func checkLive(node *yaml.Node) error {
	var live Live
	if err := node.Decode(&live); err != nil {
		return err
	}
	live.tidy()
	if role := iamarn.Parse(live.Role); live.Role != "" &&
		(role.Kind != iamarn.Role || strings.Contains(role.Path+role.Name, "*")) {
		return fmt.Errorf("line %d: %q is not the ARN of one role. Write it as arn:aws:iam::*:role/NAME",
			node.Line, live.Role)
	}
	for _, account := range live.Accounts {
		if !accountID.MatchString(account) {
			return fmt.Errorf("line %d: %q is not an account ID, which has 12 digits", node.Line, account)
		}
	}
	return nil
}

// tidy takes an account as the console shows it, with dashes, and a region in any letter case.
func (l *Live) tidy() {
	for i, account := range l.Accounts {
		l.Accounts[i] = strings.ReplaceAll(account, "-", "")
	}
	for i, region := range l.Regions {
		l.Regions[i] = strings.ToLower(region)
	}
}
