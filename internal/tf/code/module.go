package code

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/eksgate/eksgate/internal/tf/budget"
)

// Module is the parsed content of one folder.
type Module struct {
	Dir        string
	downloaded bool
	// Blocks is keyed by address: aws_iam_role.ops, data.x.y, module.eks, provider.helm.alias,
	// var.name, output.name and local.name. The last two hold their expression as "value".
	Blocks map[string]*Block
	files  map[string][]byte
}

var moduleSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "locals"},
}}

func (m *Module) parse(files []sourceFile) error {
	for _, file := range inLoadOrder(files) {
		text, err := readRegular(file.in, file.name)
		if err != nil {
			return fmt.Errorf("%s: %w", file.path, err)
		}
		if err := m.parseFile(file.path, bytes.TrimPrefix(text, []byte("\ufeff"))); err != nil {
			return err
		}
	}
	return nil
}

func (m *Module) parseFile(path string, text []byte) error {
	m.files[path] = text
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(path, ".json") {
		if err := budget.CheckJSONNesting(path, text); err != nil {
			return err
		}
		file, diags = hcljson.Parse(text, path)
	} else {
		if err := budget.CheckNesting(path, text, hclsyntax.LexConfig); err != nil {
			return err
		}
		file, diags = hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	}
	if !diags.HasErrors() {
		var content *hcl.BodyContent
		content, _, diags = file.Body.PartialContent(moduleSchema)
		for _, declared := range content.Blocks {
			m.declare(declared)
		}
	}
	if diags.HasErrors() {
		// The detail can quote the source, and so a secret.
		return fmt.Errorf("%s does not parse: %s", diags[0].Subject, diags[0].Summary)
	}
	return nil
}

func (m *Module) declare(declared *hcl.Block) {
	b := newBlock(declared.DefRange, declared.Body)
	address := declared.Type + "." + strings.Join(declared.Labels, ".")
	switch declared.Type {
	case "locals":
		for name, local := range b.Arguments {
			m.Blocks["local."+name] = &Block{at: local.Range, Arguments: hcl.Attributes{"value": local}}
		}
		return
	case "resource":
		address = strings.Join(declared.Labels, ".")
	case "variable":
		address = "var." + declared.Labels[0]
	case "provider":
		if alias := b.Arguments["alias"]; alias != nil {
			name, _ := constantText(alias.Expr)
			address += "." + name
		}
	}
	if base := m.Blocks[address]; base != nil {
		base.override(b)
	} else {
		m.Blocks[address] = b
	}
}
