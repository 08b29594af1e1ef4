package reading

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// A plan in which anything was guessed is read a second time, with every guess refused. An error that this cautious
// reading does not give rests on a guess, whichever rule reports it. finding.Lower makes it a warning.

// Assume asks leave to guess that an argument does what the words say. The cautious reading refuses.
func (s Side) Assume(path []string, words string) bool {
	settle := "The source, given with --source, would settle that."
	if s.Reader.Found.Plan.SourceGiven {
		settle = "Applying what it depends on first would settle that."
	}
	return s.Reader.assume(s.Address, strings.Join(path, ".")+" of "+s.Address+" "+words+". "+settle)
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
