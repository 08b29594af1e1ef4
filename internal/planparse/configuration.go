package planparse

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// readConfiguration fills tfjson's types. Their own Expression reader parses everything twice, drops single
// nested blocks and cannot tell `{}` from a null constant.
func (d *document) readConfiguration(dec *jsontext.Decoder) error {
	type plain tfjson.Config // sheds the UnmarshalJSON method
	return json.UnmarshalDecode(dec, (*plain)(&d.plan.Config), json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(d.readExpression),
		json.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *any) (err error) {
			*value, err = d.values.read(dec)
			return err
		}),
	)))
}

func (d *document) readExpression(dec *jsontext.Decoder, expression *tfjson.Expression) error {
	data := &tfjson.ExpressionData{ConstantValue: tfjson.UnknownConstantValue}
	expression.ExpressionData = data
	if dec.PeekKind() == '[' {
		return elements(dec, func() error {
			block := map[string]*tfjson.Expression{}
			data.NestedBlocks = append(data.NestedBlocks, block)
			return members(dec, func(name string) error { return d.readArgument(dec, block, name) })
		})
	}
	return members(dec, func(name string) (err error) {
		switch name {
		case "constant_value":
			data.ConstantValue, err = d.values.read(dec)
			return err
		case "references":
			return json.UnmarshalDecode(dec, &data.References)
		}
		if data.NestedBlocks == nil {
			data.NestedBlocks = []map[string]*tfjson.Expression{{}}
		}
		return d.readArgument(dec, data.NestedBlocks[0], name)
	})
}

func (d *document) readArgument(dec *jsontext.Decoder, block map[string]*tfjson.Expression, name string) error {
	block[name] = &tfjson.Expression{}
	return d.readExpression(dec, block[name])
}
