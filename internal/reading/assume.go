package reading

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

// A plan in which anything was guessed is read a second time, with every guess refused. An error that this cautious
// reading does not give rests on a guess, whichever rule reports it. finding.Lower makes it a warning.

// Assume asks leave to make a guess about an argument. The choice is what it picks, if anything.
// The cautious reading refuses.
func (s Side) Assume(path []string, guess wording.Cause, choice string) bool {
	return s.Reader.assume(s.Address, guess.With(wording.Guess{
		Address: s.Address, Attribute: strings.Join(path, "."), Choice: choice,
		SourceGiven: s.Reader.Found.Plan.SourceGiven,
	}))
}

func (rd *Reader) assume(address, text string) bool {
	if rd.cautious {
		return false
	}
	if rd.Found.Assumptions == nil {
		rd.Found.Assumptions = map[string][]string{}
	}
	if !slices.Contains(rd.Found.Assumptions[address], text) {
		rd.Found.Assumptions[address] = append(rd.Found.Assumptions[address], text)
	}
	return true
}

// admit lets a value pass, unless it is a guess and the reading is cautious.
func (rd *Reader) admit(address string, value val.Value) val.Value {
	if value.Assumes != "" && !rd.assume(address, value.Assumes) {
		return val.Value{Unknown: true, Sensitive: value.Sensitive}
	}
	return value
}
