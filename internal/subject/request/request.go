// Package request reads what the providers will send, for the constraints to judge. It knows no resource type by
// itself: the constraints say which types, attributes and links they need.
package request

import (
	"slices"
	"strings"
	"sync"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/reading"
)

// Reading says what a plan tells of requests. It is a survey, as a value that AWS accepts is not thereby harmless.
func Reading() reading.Subject {
	types := map[string]reading.Shape{}
	for resourceType := range wanted() {
		types[resourceType] = ""
	}
	return reading.Subject{Types: types, Survey: readObjects}
}

// want is what the constraints need of one resource type.
type want struct {
	// isJudged is false for a type that is only linked to.
	isJudged bool
	// isLinked is true when an object of it matters even if it does not change.
	isLinked bool
	links    []constraint.Link
	// words holds sorted lists, which between them have every attribute that may be read.
	words [][]string
}

func (w *want) reads(attribute string) bool {
	return slices.ContainsFunc(w.words, func(words []string) bool {
		_, found := slices.BinarySearch(words, attribute)
		return found
	})
}

var wanted = sync.OnceValue(func() map[string]*want {
	all := map[string]*want{}
	var shared [][]string
	for _, file := range constraint.Files() {
		seen := map[string]bool{}
		of := func(resourceType string) *want {
			if all[resourceType] == nil {
				all[resourceType] = &want{}
			}
			if !seen[resourceType] {
				all[resourceType].words, seen[resourceType] = append(all[resourceType].words, file.Words), true
			}
			return all[resourceType]
		}
		for _, resourceType := range file.Types {
			of(resourceType).isJudged = true
		}
		for _, link := range file.Links {
			from := of(link.Type)
			if !slices.Contains(from.links, link) {
				from.links = append(from.links, link)
			}
			of(link.Target).isLinked, from.isLinked = true, from.isLinked || link.Backward
		}
		if len(file.Types) == 0 {
			shared = append(shared, file.Words)
		}
	}
	for _, w := range all {
		w.words = append(w.words, shared...)
	}
	return all
})

func isEKS(resourceType string) bool { return strings.HasPrefix(resourceType, "aws_eks_") }
