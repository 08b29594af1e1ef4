package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// fileFunctions read files and render templates. A file that is not in the source is unknown, and no error:
// the job that planned may have had it.
func (e *Evaluator) fileFunctions() map[string]function.Function {
	reading := func(convert func([]byte) cty.Value) function.Function {
		return untyped(func(args []cty.Value) (cty.Value, error) {
			if content, ok := e.tree.ReadFile(textOf(args[0])); ok && e.tree.Budget.Hold(float64(len(content))) {
				return convert(content), nil
			}
			return cty.DynamicVal, nil
		})
	}
	digest := func(newHash func() hash.Hash, spell func([]byte) string) function.Function {
		return reading(func(content []byte) cty.Value {
			h := newHash()
			h.Write(content)
			return cty.StringVal(spell(h.Sum(nil)))
		})
	}
	return map[string]function.Function{
		"file":       reading(func(content []byte) cty.Value { return cty.StringVal(string(content)) }),
		"filebase64": reading(func(content []byte) cty.Value { return cty.StringVal(toBase64(content)) }),
		"fileexists": reading(func([]byte) cty.Value { return cty.True }),
		"filemd5":    digest(md5.New, hex.EncodeToString), "filesha1": digest(sha1.New, hex.EncodeToString),
		"filesha256": digest(sha256.New, hex.EncodeToString), "filebase64sha256": digest(sha256.New, toBase64),
		"filesha512": digest(sha512.New, hex.EncodeToString), "filebase64sha512": digest(sha512.New, toBase64),
		"fileset": untyped(e.fileSet),
		"templatefile": untyped(func(args []cty.Value) (cty.Value, error) {
			if template, ok := e.tree.ReadFile(textOf(args[0])); ok {
				return e.render(textOf(args[0]), template, args[1]), nil
			}
			return cty.DynamicVal, nil
		}),
		"templatestring": untyped(func(args []cty.Value) (cty.Value, error) {
			return e.render("the template of templatestring", []byte(args[0].AsString()), args[1]), nil
		}),
	}
}

func (e *Evaluator) fileSet(args []cty.Value) (cty.Value, error) {
	names, ok := e.tree.Glob(textOf(args[0]), textOf(args[1]))
	if !ok {
		return cty.DynamicVal, nil
	}
	values := make([]cty.Value, len(names))
	for i, name := range names {
		values[i] = cty.StringVal(name)
	}
	return cty.SetVal(values), nil
}

func (e *Evaluator) render(name string, text []byte, variables cty.Value) cty.Value {
	const deepest = 3 // OpenTofu lets a template render another, and so itself
	if e.templates >= deepest || !e.tree.Budget.Parse(text) {
		return cty.DynamicVal
	}
	e.templates++
	defer func() { e.templates-- }()
	template, diags := hclsyntax.ParseTemplate(text, name, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	prepared := e.prepare(template)
	prepared.scope.Variables = variables.AsValueMap()
	return valueIn(prepared.scope, prepared)
}
