package needs

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/support/wildcard"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Ward describes the objects for which a controller makes something in AWS. Only that controller removes it again.
type Ward struct {
	// Makes is what is left behind otherwise.
	Makes string
	// An entry has one of these: the kind of an object, with its API group if it is a custom one; the name of a block
	// at any depth of a release's values; or a chart that has such an object by default.
	Kind, Values, Chart string
	// Fields gives the text at each dotted path, where "" is none. Annotations gives patterns of a key and its value.
	Fields, Annotations map[string]string
	// IfInstalled is true when something else serves the object in a cluster without the controller.
	IfInstalled bool `yaml:"if_installed"`
}

// Care says which controller cleans up after an object. It is empty if none does.
type Care struct {
	By *Component
	*Ward
}

// CareOfObject takes the object in the API's shape, or in that of the kubernetes provider.
func CareOfObject(kind string, object val.Value) Care {
	return careOf(func(w *Ward) bool { return w.Kind == kind && w.fits(object, object.Get("metadata", "annotations")) })
}

// CareOfRelease goes by the conventions of charts, since no plan shows what a release holds.
func CareOfRelease(chart string, values val.Value) Care {
	return careOf(func(w *Ward) bool {
		return w.Chart != "" && w.Chart == chart && w.fits(values, val.Value{}) ||
			w.Values != "" && w.fitsWithin(values)
	})
}

func careOf(test func(*Ward) bool) Care {
	for _, c := range All() {
		for i := range c.CleansUp {
			if test(&c.CleansUp[i]) {
				return Care{c, &c.CleansUp[i]}
			}
		}
	}
	return Care{}
}

func (w *Ward) fitsWithin(values val.Value) bool {
	return slices.ContainsFunc(values.Keys(), func(key string) bool {
		block := values.Get(key)
		return block.Get("enabled").Data != false &&
			(key == w.Values && w.fits(block, block.Get("annotations")) || w.fitsWithin(block))
	})
}

func (w *Ward) fits(object, annotations val.Value) bool {
	for path, wanted := range w.Fields {
		if Field(object, strings.Split(path, ".")...).Text() != wanted {
			return false
		}
	}
	for key, wanted := range w.Annotations {
		if !slices.ContainsFunc(annotations.Keys(), func(given string) bool {
			return wildcard.Match(key, given) && wildcard.Match(wanted, annotations.Get(given).Text())
		}) {
			return false
		}
	}
	return true
}

// Field follows a path of the API's names through an object that may have the provider's: storage_class_name for
// storageClassName.
func Field(object val.Value, path ...string) val.Value {
	for _, name := range path {
		isSame := func(key string) bool { return strings.EqualFold(strings.ReplaceAll(key, "_", ""), name) }
		if items := object.Items(); len(items) > 0 {
			object = items[0]
		}
		if !object.Get(name).Set() {
			if i := slices.IndexFunc(object.Keys(), isSame); i >= 0 {
				name = object.Keys()[i]
			}
		}
		object = object.Get(name)
	}
	return object
}
