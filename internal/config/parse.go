package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/eksgate/eksgate/internal/support/suggest"
	"github.com/eksgate/eksgate/internal/support/wildcard"
)

// Parse reads the text of the file at path.
func Parse(path string, text []byte) (*Config, error) {
	c := Default()
	c.path = path
	if err := c.decode(text); err != nil {
		message := strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "", "\n  ", "; ", "!!", "",
			"config.", "").Replace(err.Error())
		if rest, ok := strings.CutPrefix(message, "line "); ok {
			return nil, fmt.Errorf("%s:%s", path, rest)
		}
		return nil, fmt.Errorf("%s: %s", path, message)
	}
	for _, paths := range [][]string{c.Policy.Paths, c.Policy.Data} {
		for i := range paths {
			paths[i] = c.beside(paths[i])
		}
	}
	c.Live.tidy()
	for i, waiver := range c.Waivers {
		if waiver.Plan != "" && !strings.HasPrefix(waiver.Plan, "*") {
			c.Waivers[i].Plan = c.beside(waiver.Plan)
		}
	}
	return c, nil
}

func (c *Config) beside(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.path), path)
}

func (c *Config) decode(text []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return fmt.Errorf(
			"%w. This is not valid YAML: indent with plain spaces, not tabs, and quote a value that begins with *", err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return fmt.Errorf("line %d: the file holds a second YAML document. Remove the \"---\" before it",
			max(1, second.Line))
	}
	// Decoding comes first because it refuses an alias bomb, which the walk below would follow.
	if err := document.Decode(c); err != nil {
		return err
	}
	return c.checkKeys(document.Content[0], reflect.TypeFor[Config]())
}

// checkKeys refuses unknown keys and missing ones, and notes where rules are named.
func (c *Config) checkKeys(node *yaml.Node, shape reflect.Type) error {
	switch {
	case node.Kind == yaml.AliasNode:
		return c.checkKeys(node.Alias, shape)
	case node.Kind == yaml.SequenceNode && shape.Kind() == reflect.Slice:
		for _, item := range node.Content {
			if err := c.checkKeys(item, shape.Elem()); err != nil {
				return err
			}
		}
	case node.Kind == yaml.MappingNode && shape.Kind() == reflect.Map:
		for pair := range slices.Chunk(node.Content, 2) {
			c.mentions = append(c.mentions, pair[0])
			if pair[1].Tag == "!!null" {
				return fmt.Errorf("line %d: %s has no level. Use one of: %s", pair[0].Line, pair[0].Value,
					strings.Join(levels, ", "))
			}
		}
	case node.Kind == yaml.MappingNode && shape.Kind() == reflect.Struct:
		return c.checkFields(node, shape)
	}
	return nil
}

func (c *Config) checkFields(node *yaml.Node, shape reflect.Type) error {
	var given map[string]yaml.Node // with merge keys resolved
	if err := node.Decode(&given); err != nil {
		return err
	}
	var names []string
	for field := range shape.Fields() {
		if field.IsExported() {
			names = append(names, field.Tag.Get("yaml"))
		}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if key := pair[0]; key.Tag != "!!merge" && !slices.Contains(names, key.Value) {
			return fmt.Errorf("line %d: unknown key %q. Did you mean %q?", key.Line, key.Value,
				suggest.Nearest(key.Value, names))
		}
	}
	for i, name := range names {
		value, ok := given[name]
		isBlank := ok && value.Kind == yaml.ScalarNode && strings.TrimSpace(value.Value) == ""
		empty := !ok || value.Tag == "!!null" || isBlank
		switch {
		case empty && shape.Field(i).Tag.Get("jsonschema") == "required":
			return fmt.Errorf("line %d: this entry needs %q", node.Line, name)
		case ok && empty && shape == reflect.TypeFor[Waiver]():
			return fmt.Errorf("line %d: %q is empty, which would waive more than was meant. Give a value or remove it",
				value.Line, name)
		case name == "rule":
			c.mentions = append(c.mentions, &value)
		}
		if err := c.checkKeys(&value, shape.Field(i).Type); err != nil {
			return err
		}
	}
	switch shape {
	case reflect.TypeFor[Protected]():
		return checkProtected(node)
	case reflect.TypeFor[Live]():
		return checkLive(node)
	}
	return nil
}

func checkProtected(node *yaml.Node) error {
	var p Protected
	if err := node.Decode(&p); err != nil {
		return err
	}
	switch principal, workload := strings.TrimSpace(p.Principal), strings.TrimSpace(p.Workload); {
	case principal == "" && workload == "":
		return fmt.Errorf(`line %d: this entry needs "principal" or "workload"`, node.Line)
	case principal != "" && workload != "":
		return fmt.Errorf(`line %d: this entry has both "principal" and "workload". Give each an entry of its own`,
			node.Line)
	case workload != "" && workload != "*" && !strings.Contains(workload, "/"):
		return fmt.Errorf("line %d: write the workload %q as NAMESPACE/SERVICE-ACCOUNT", node.Line, workload)
	}
	return nil
}

// CheckRules refuses a mention of a rule that is not among the IDs.
func (c *Config) CheckRules(ids []string) error {
	for _, mention := range c.mentions {
		if mention.Kind == yaml.AliasNode {
			mention = mention.Alias
		}
		if !slices.ContainsFunc(ids, func(id string) bool { return wildcard.Match(mention.Value, id) }) {
			return fmt.Errorf("%s:%d: unknown rule %q. Did you mean %q?", c.path, mention.Line, mention.Value,
				suggest.Nearest(mention.Value, ids))
		}
	}
	return nil
}
