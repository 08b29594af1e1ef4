package config

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// maxFile bounds one file of source, or one that the source reads.
const maxFile = 8 << 20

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

func parseModule(dir string, tofu bool) (*Module, error) {
	names, err := sourceFiles(dir, tofu)
	if err != nil {
		return nil, err
	}
	m := &Module{Dir: dir, Blocks: map[string]*Block{}, files: map[string][]byte{}}
	for _, name := range names {
		if err := m.parseFile(name); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// sourceFiles lists a module's files in the order that the engine loads them: overrides last.
// Only OpenTofu reads x.tofu, and then in place of x.tf.
func sourceFiles(dir string, tofu bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var primary, overrides []string
	for _, entry := range entries {
		name := entry.Name()
		native := strings.TrimSuffix(name, ".json")
		extension := filepath.Ext(native)
		stem := strings.TrimSuffix(native, extension)
		twin := stem + ".tofu" + name[len(native):]
		shadowed := tofu && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == twin })
		switch read := extension == ".tf" && !shadowed || extension == ".tofu" && tofu; {
		case !read || entry.IsDir() || strings.HasPrefix(name, "."):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...), nil
}

func (m *Module) parseFile(name string) error {
	path := filepath.Join(m.Dir, name)
	text, err := readLimited(os.Open(path))
	if err != nil {
		return err
	}
	text = []byte(strings.TrimPrefix(string(text), "\ufeff"))
	m.files[path] = text
	if err := CheckNesting(path, text, hclsyntax.LexConfig); err != nil {
		return err
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		file, diags = hcljson.Parse(text, path)
	} else {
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

func readLimited(file *os.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err == nil && len(text) > maxFile {
		err = fmt.Errorf("%s is larger than the limit of %d MiB", file.Name(), maxFile>>20)
	}
	return text, err
}
