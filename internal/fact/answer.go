package fact

// Answer is a truth value that may be open.
type Answer int

// The answers, in the order that makes min "and" and max "or".
const (
	No Answer = iota
	Maybe
	Yes
)

// AnswerOf is Yes or No.
func AnswerOf(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// Not leaves Maybe as it is.
func (a Answer) Not() Answer { return Yes - a }

func (a Answer) String() string { return [...]string{"no", "unknown", "yes"}[a] }
