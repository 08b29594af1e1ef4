package wording

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCauseIsWordedOnOneLine(t *testing.T) {
	code, err := os.ReadFile("wording.go")
	declared := regexp.MustCompile(`Cause = "(.+)"`).FindAllStringSubmatch(string(code), -1)
	if err != nil || len(declared) == 0 {
		t.Fatalf("found no cause: %v", err)
	}
	for _, cause := range declared {
		if words := Cause(cause[1]).Words(); words == "" || strings.Contains(words, "\n") {
			t.Errorf("%s: got %q", cause[1], words)
		}
	}
}

func TestAGuessSaysWhatWouldSettleIt(t *testing.T) {
	for sourceGiven, settles := range map[bool]string{
		false: "The source, given with --source,",
		true:  "Applying what it depends on first",
	} {
		got := ComesFrom.With(Guess{
			Address: `a.b["<$choice>"]`, Attribute: "arn", Choice: "d.e", SourceGiven: sourceGiven,
		})
		if want := `arn of a.b["<$choice>"] comes from d.e. ` + settles + " would settle that."; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
