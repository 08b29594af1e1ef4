package constraint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/finding"
)

// Paths lists the files of entries, and the one that they share.
func Paths(files fs.FS) []string {
	paths, _ := fs.Glob(files, "constraints/*.rego") // only a malformed pattern fails
	return paths
}

// Parse reads the table from its source.
func Parse(files fs.FS) (all []File, entries []Entry, _ error) {
	for _, path := range Paths(files) {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, nil, err
		}
		module, err := ast.ParseModuleWithOpts(path, string(text), ast.ParserOptions{ProcessAnnotation: true})
		if err != nil {
			return nil, nil, err
		}
		file, own, err := parseModule(path, module)
		if err != nil {
			return nil, nil, fmt.Errorf("policies/%s: %w", path, err)
		}
		all, entries = append(all, file), append(entries, own...)
	}
	return all, entries, nil
}

// fileFields and entryFields are what the metadata has under "custom".
type (
	fileFields struct {
		Types            []string
		Links, Backlinks map[string]any
	}
	entryFields struct {
		Attribute                                   string
		With                                        []string
		Only, Rule, Error, Doubt, Fix, Source, Seen string
		Outcome                                     string
		Level                                       finding.Severity
		Both, Bad, Good                             Example
	}
)

func parseModule(path string, module *ast.Module) (File, []Entry, error) {
	file, words := File{Path: path}, map[string]bool{}
	note := func(text string) {
		if word, _, _ := strings.Cut(text, "."); attributeName.MatchString(word) {
			words[word] = true
		}
	}
	for _, rule := range module.Rules {
		ast.WalkTerms(rule, func(term *ast.Term) bool {
			if text, ok := term.Value.(ast.String); ok {
				note(string(text))
			}
			return false
		})
	}
	var entries []Entry
	for _, annotations := range module.Annotations {
		var err error
		if annotations.Scope == "package" {
			err = file.describe(annotations)
		} else {
			var entry Entry
			entry, err = parseEntry(file, annotations)
			entries = append(entries, entry)
			for _, attribute := range entry.Attributes {
				note(attribute)
			}
		}
		if err != nil {
			return file, nil, fmt.Errorf("line %d: %w", annotations.Location.Row, err)
		}
	}
	file.Words = slices.Sorted(maps.Keys(words))
	return file, entries, nil
}

var attributeName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func decode(custom map[string]any, into any) error {
	text, err := json.Marshal(custom)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (f *File) describe(annotations *ast.Annotations) error {
	var fields fileFields
	err := decode(annotations.Custom, &fields)
	f.Types = fields.Types
	for i, links := range []map[string]any{fields.Links, fields.Backlinks} {
		for _, attribute := range slices.Sorted(maps.Keys(links)) {
			link := Link{Backward: i == 1}
			link.Type, link.Path, _ = strings.Cut(attribute, ".")
			target := links[attribute]
			if list, isList := target.([]any); isList && len(list) == 1 {
				target, link.IsList = list[0], true
			}
			if link.Target, _ = target.(string); link.Target == "" || link.Path == "" {
				return fmt.Errorf("write the link %s as TYPE.PATH: TARGET, with [TARGET] for a list", attribute)
			}
			f.Links = append(f.Links, link)
		}
	}
	return err
}

func parseEntry(file File, annotations *ast.Annotations) (Entry, error) {
	var fields entryFields
	if err := decode(annotations.Custom, &fields); err != nil {
		return Entry{}, err
	}
	target := annotations.GetTargetPath()
	name, _ := target[len(target)-1].Value.(ast.String)
	entry := Entry{
		ID: strings.ReplaceAll(string(name), "_", "-"), File: file.Path, Types: file.Types,
		Rule: cmp.Or(fields.Rule, DefaultRule), Title: annotations.Title,
		Attributes: append([]string{fields.Attribute}, fields.With...), On: fields.Only,
		Error: fields.Error, Level: finding.Error, Doubt: fields.Doubt, Fix: fields.Fix, Outcome: fields.Outcome,
		Source: sourceURL(fields.Source), Both: fields.Both, Bad: fields.Bad, Good: fields.Good,
	}
	if entry.Rule == DefaultRule {
		entry.Outcome = entry.ID
	}
	if entry.Error == "" && fields.Level != finding.Error {
		entry.Doubt = cmp.Or(entry.Doubt, "AWS documents this rule, but no refusal under it is on record")
	}
	if entry.Doubt != "" {
		entry.Level = cmp.Or(fields.Level, finding.Warning)
	}
	return entry, entry.check()
}

func (e Entry) check() error {
	_, err := regexp.Compile(e.Error)
	switch {
	case slices.Contains([]string{e.Title, e.Attributes[0], e.Fix}, "") || e.Bad == nil || e.Good == nil:
		return errors.New("an entry needs a title, an attribute, a fix, and a bad and a good example")
	case !strings.HasPrefix(e.Source, "https://"):
		return errors.New("the source must be a URL, or begin with one of the names in sourceSites")
	case !slices.Contains([]string{"", "create", "update"}, e.On):
		return errors.New(`"only" must be create or update`)
	}
	return err
}

// sourceSites keeps a source within one line: guide/launch-templates stands for that page of the user guide.
var sourceSites = map[string]string{
	"guide":     "https://docs.aws.amazon.com/eks/latest/userguide/%s.html",
	"eks":       "https://docs.aws.amazon.com/eks/latest/APIReference/API_%s.html",
	"iam":       "https://docs.aws.amazon.com/IAM/latest/APIReference/API_%s.html",
	"ec2":       "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_%s.html",
	"eksctl":    "https://github.com/eksctl-io/eksctl/blob/main/pkg/apis/eksctl.io/v1alpha5/%s.go",
	"provider":  "https://github.com/hashicorp/terraform-provider-aws/blob/main/internal/service/%s.go",
	"bench-eks": "https://github.com/badmintoncryer/cdk-preflight/tree/main/rules/eks/pf-eks-%s",
	"bench-iam": "https://github.com/badmintoncryer/cdk-preflight/tree/main/rules/iam/pf-iam-%s",
	"bench-kms": "https://github.com/badmintoncryer/cdk-preflight/tree/main/rules/kms/pf-kms-%s",
}

func sourceURL(source string) string {
	if site, page, _ := strings.Cut(source, "/"); sourceSites[site] != "" {
		return fmt.Sprintf(sourceSites[site], page)
	}
	return source
}
