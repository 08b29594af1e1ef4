package impact

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// cause says in the author's terms why something happens, and at which argument.
type cause struct{ text, address, attribute string }

const (
	newerImage = "AWS published a newer image, and nothing in this change asks for it"
	newerAddon = "AWS published a newer version, and nothing in this change asks for it"
)

func because(s reading.Side, attribute, text string) cause { return cause{text, s.Address, attribute} }

// fromTo words the change of one attribute: "version 1.31 to 1.32".
func fromTo(s reading.Side, word string, path ...string) cause {
	was, is := s.Reader.Before(s.Resource).Text(path...), s.Reader.After(s.Resource).Text(path...)
	text := word + " " + was + " to " + is
	switch {
	case is == "":
		text = "its " + word + " is not known until the apply, and may change"
	case was == "":
		text = word + " " + is
	}
	return because(s, strings.Join(path, "."), text)
}

func whyRemoved(s reading.Side) cause {
	switch {
	case s.Deposed:
		return because(s, "", "an earlier apply left it behind")
	case s.Action == op.Delete:
		return because(s, "", "it is no longer in the code")
	case len(s.ReplacePaths) == 0:
		return because(s, "", "it is marked for replacement")
	}
	var attributes []string
	for _, path := range s.ReplacePaths {
		attribute, _, _ := strings.Cut(path, ".")
		if attribute == "object" { // the provider's own copy of a manifest
			attribute = "manifest"
		}
		attributes = append(attributes, attribute)
	}
	slices.Sort(attributes)
	return because(s, attributes[0], listed(slices.Compact(attributes))+" changed")
}

func listed(words []string) string {
	const shown = 3
	switch last := len(words) - 1; {
	case last >= shown:
		return strings.Join(words[:shown], ", ") + " and more"
	case last > 0:
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// whyNewVersion says what gives a launch template a new version.
func whyNewVersion(template reading.Side) cause {
	changed := slices.DeleteFunc(template.After.Keys(), func(attribute string) bool {
		return slices.Contains(bookkeeping, attribute) || !template.Updates(attribute)
	})
	settings := slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		return strings.HasPrefix(name, "tag")
	})
	switch {
	case len(changed) == 0:
		return because(template, "", "its launch template gets a new version")
	case len(settings) == 0:
		return because(template, changed[0], "a tag changed")
	case slices.Equal(settings, []string{"image_id"}) &&
		isNewest(template.Reader, template.After.Get("image_id").Text()):
		return because(template, "image_id", newerImage)
	}
	return because(template, settings[0], listed(settings)+" changed in its launch template")
}

var bookkeeping = []string{"latest_version", "default_version", "update_default_version", "tags_all"}

// isNewest reports whether an image or a release is what a data source gives as the newest one.
func isNewest(rd *reading.Reader, image string) bool {
	return image != "" && slices.ContainsFunc(rd.All("aws_ssm_parameter", "aws_ami"), func(r *planparse.Resource) bool {
		if r.Type == "aws_ami" {
			return r.IsData() && r.After.Get("most_recent").Data == true && r.After.Get("id").Text() == image
		}
		name := r.After.Get("name").Text()
		return strings.HasPrefix(name, "/aws/service/") && strings.Contains(r.After.Get("value").Text(), image) &&
			(strings.Contains(name, "/recommended") || strings.Contains(name, "/latest"))
	})
}
