package code

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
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
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "tfstate", Method: zip.Deflate, UncompressedSize64: maxArchive +
		1}); err != nil {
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

func TestDamageToAnyMemberOfABinaryPlanIsRefused(t *testing.T) {
	whole, err := os.ReadFile(binaryPlan)
	if err = errors.Join(err, CheckArchive(binaryPlan)); err != nil {
		t.Fatal(err)
	}
	members, _ := zip.NewReader(bytes.NewReader(whole), int64(len(whole))) // CheckArchive has read it
	for _, member := range members.File {
		start, _ := member.DataOffset()
		damaged, path := bytes.Clone(whole), filepath.Join(t.TempDir(), "tfplan")
		damaged[start+int64(member.CompressedSize64/2)] ^= 0xff
		if err := os.WriteFile(path, damaged, 0o644); err != nil {
			t.Fatal(err)
		}
		if err := CheckArchive(path); !errors.Is(err, ErrArchiveDamaged) {
			t.Errorf("%s: got %v", member.Name, err)
		}
	}
}

// A damaged member of a binary plan costs what it held, and leaves the others' answers as they were.
func FuzzBinaryPlan(f *testing.F) {
	whole, err := zip.OpenReader(binaryPlan)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { whole.Close() })
	for i, member := range whole.File {
		content, _ := fs.ReadFile(whole, member.Name)
		f.Add(uint8(i), content[:len(content)/2])
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		var packed bytes.Buffer
		w, damaged := zip.NewWriter(&packed), whole.File[int(which)%len(whole.File)]
		for _, member := range whole.File {
			if member != damaged {
				err = errors.Join(err, w.Copy(member))
			}
		}
		replacement, _ := w.Create(damaged.Name)
		_, _ = replacement.Write(content) // Close reports a failure
		path := filepath.Join(t.TempDir(), "tfplan")
		if err := errors.Join(err, w.Close(), os.WriteFile(path, packed.Bytes(), 0o644)); err != nil {
			t.Fatal(err)
		}
		tree := Reopen(Root{Dir: "infra", Archive: path})
		tree.Locate(`module.names["blue"].data.aws_caller_identity.current`, "")
		tree.PlannedWorkspace()
		if _, known := tree.DestroysLast("aws_eks_cluster.orders"); !known && damaged.Name != "tfstate" {
			t.Errorf("damage to %s hides the state", damaged.Name)
		}
	})
}
