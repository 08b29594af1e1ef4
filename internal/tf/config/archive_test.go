package config

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

const binaryPlan = "../../../testdata/plans/stale-entry-behind-workspace-module/tfplan"

func TestBinaryPlanNeedsNoCheckout(t *testing.T) {
	tree := Reopen(Root{Dir: "infra", Archive: binaryPlan})
	place, ok := tree.Locate(`module.names["blue"].data.aws_caller_identity.current`, "")
	if want := filepath.Join("infra", "modules", "names", "main.tf"); !ok || place.File != want || place.Line != 5 {
		t.Errorf("got %+v, want line 5 of %s", place, want)
	}
	if last, known := tree.DestroysLast("aws_eks_cluster.orders"); last || !known {
		t.Errorf("create_before_destroy is %v, and known is %v", last, known)
	}
}

func TestBinaryPlanThatExpandsTooFarIsRefused(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "tfstate", Method: zip.Deflate, UncompressedSize64: maxArchive + 1}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "tfplan")
	if err := errors.Join(w.Close(), os.WriteFile(path, packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	if err := CheckArchive(path); !errors.Is(err, ErrArchiveTooLarge) {
		t.Errorf("got %v", err)
	}
}
