package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/code"
)

func TestAVeryLongChainIsNotTracedToItsEnd(t *testing.T) {
	for length, isRefused := range map[int]bool{500: false, 1500: true} {
		var text strings.Builder
		text.WriteString("resource \"a_b\" \"c\" { name = local.v0 }\n")
		for i := range length {
			fmt.Fprintf(&text, "locals { v%d = local.v%d }\n", i, i+1)
		}
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text.String()), 0o644); err != nil {
			t.Fatal(err)
		}
		tree, plan := code.Reopen(code.Root{Dir: dir}), &planparse.Plan{}
		plan.Config.RootModule = &tfjson.ConfigModule{}
		resource := &planparse.Resource{Mode: tfjson.ManagedResourceMode, Type: "a_b", Name: "c"}
		New(plan, tree, nil).Argument(resource, "name")
		if err := tree.Budget.Err(); (err != nil) != isRefused {
			t.Errorf("a chain of %d gives %v", length, err)
		}
	}
}
