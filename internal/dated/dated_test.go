package dated

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestEveryPartHasASourceAndADate(t *testing.T) {
	stamps := Facts().Stamps()
	if len(stamps) != len(Document()) {
		t.Errorf("%d stamps for %d parts", len(stamps), len(Document()))
	}
	for _, stamp := range stamps {
		if _, err := time.Parse(time.DateOnly, stamp.Checked); err != nil || !strings.HasPrefix(stamp.Source, "https://") {
			t.Errorf("%+v", stamp)
		}
	}
}

// Otherwise a refresh would drop a key that only the rules read, or rewrite lines that have not changed.
func TestTheFileIsWhatTheTableWrites(t *testing.T) {
	if written, _ := json.MarshalIndent(Facts(), "", "  "); string(written)+"\n" != string(text) {
		t.Errorf("facts.json should be:\n%s", written)
	}
}
