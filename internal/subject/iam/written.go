package iam

import (
	"slices"
	"strconv"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// written is an aws_iam_policy_document that merges in no other. The statements of many policies have their lines
// there.
type written struct {
	address, module string
	text            val.Value
}

func readWritten(rd *reading.Reader) {
	for _, r := range rd.All(documentType) {
		s := rd.After(r)
		merges := len(s.Raw("source_policy_documents").Items())+len(s.Raw("override_policy_documents").Items()) > 0
		if s.Raw("json").Text() != "" && !merges {
			fact.Add(rd.Found, written{r.Address, r.Module, s.Raw("json")})
		}
	}
}

// PlaceOf returns the resource and the attribute in which a statement of a document is written.
func (d *Directory) PlaceOf(document Document, statement *authz.Statement) (eks.Resource, string) {
	at := document.Source
	for _, inv := range d.run {
		if inv.Plan.Path != at.Plan || at.Address == "" {
			continue
		}
		// Nothing ties a known text to its origin, so a block is taken for that if the document has all its statements.
		isBeside := func(w written) bool { return w.module == at.Module }
		for _, block := range fact.Prefer(fact.All[written](inv), isBeside) {
			own := d.parse(block.text)
			if i := slices.IndexFunc(own, func(s authz.Statement) bool { return s.Same(statement) }); i >= 0 &&
				isPartOf(own, document.Policy) {
				return eks.Resource{Plan: at.Plan, Address: block.address, Origin: at.Origin},
					"statement." + strconv.Itoa(i)
			}
		}
	}
	return at, document.Attribute + ".Statement." + strconv.Itoa(statement.Position)
}

func isPartOf(part, whole authz.Policy) bool {
	return !slices.ContainsFunc(part, func(s authz.Statement) bool {
		return !slices.ContainsFunc(whole, func(other authz.Statement) bool { return s.Same(&other) })
	})
}
