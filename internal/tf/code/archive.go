package code

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// maxArchive bounds a binary plan, and what it expands to.
const maxArchive = 512 << 20

// ErrArchiveTooLarge refuses a binary plan past the limit.
var ErrArchiveTooLarge = fmt.Errorf("is larger, or expands to more, than the limit of %d MiB", maxArchive>>20)

// ErrArchiveDamaged refuses a binary plan with a member that is not as it was written.
var ErrArchiveDamaged = errors.New("is damaged")

const archiveManifest = "tfconfig/modules.json"

// archive is a binary plan. It is a zip that holds the source of every module, and the state.
type archive struct {
	*zip.Reader
	// destroysLast is read from the state when it is first needed.
	destroysLast map[string]bool
}

// CheckArchive says why a file cannot be read as a binary plan, if it cannot.
func CheckArchive(path string) error {
	a, err := openArchive(path)
	if err != nil {
		return err
	}
	for _, member := range a.File {
		if err := verify(member); err != nil {
			return fmt.Errorf("%s %w at %q (%w)", path, ErrArchiveDamaged, member.Name, err)
		}
	}
	if _, err := fs.Stat(a, "tfconfig/m-"); err != nil {
		return errors.New(path + " is not a binary plan: it holds no root module")
	}
	return nil
}

// verify reads a member to its end, where the zip reader compares the checksum.
func verify(member *zip.File) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, content)
	return err
}

func openArchive(path string) (*archive, error) {
	tooLarge := fmt.Errorf("%s %w", path, ErrArchiveTooLarge)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxArchive:
		return nil, tooLarge
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, errors.New(path + " is not a binary plan, or is cut short or encrypted")
	}
	// The zip reader refuses a member that is longer than it claims to be.
	var expanded uint64
	for _, file := range files.File {
		expanded += min(file.UncompressedSize64, maxArchive+1)
		if expanded > maxArchive {
			return nil, tooLarge
		}
	}
	return &archive{Reader: files}, nil
}

func (a *archive) module(key string) (fs.FS, error) { return fs.Sub(a, "tfconfig/m-"+key) }

// PlannedIn returns the first of the folders that has the files of a binary plan's root module, or else the very first.
// A plan does not record where it was made.
func PlannedIn(archivePath string, dirs ...string) string {
	a, err := openArchive(archivePath)
	if err != nil {
		return dirs[0]
	}
	names, _ := fs.Glob(a, "tfconfig/m-/*") // the pattern is well formed
	for _, dir := range dirs {
		missing := slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, path.Base(name)))
			return err != nil
		})
		if !missing || isUnit(dir) {
			return dir
		}
	}
	return dirs[0]
}

// DestroysLast reports whether the state records create_before_destroy for an object, inherited or its own.
// Only a binary plan tells.
func (t *Tree) DestroysLast(address string) (last, known bool) {
	if t == nil || t.archive == nil {
		return false, false
	}
	if t.archive.destroysLast == nil {
		t.archive.readState()
	}
	last, known = t.archive.destroysLast[address]
	return last, known
}

func (a *archive) readState() {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key          json.RawMessage `json:"index_key"`
				DestroysLast bool            `json:"create_before_destroy"`
			}
		}
	}
	text, _ := fs.ReadFile(a, "tfstate") // a state that cannot be read leaves every answer open
	_ = json.Unmarshal(text, &state)
	a.destroysLast = map[string]bool{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			key := strings.TrimSuffix("["+string(instance.Key)+"]", "[]")
			if resource.Mode == "managed" {
				a.destroysLast[addr.Join(resource.Module, resource.Type, resource.Name, key)] = instance.DestroysLast
			}
		}
	}
}

// PlannedWorkspace returns the workspace that a binary plan records, or "".
func (t *Tree) PlannedWorkspace() string {
	if t == nil || t.archive == nil {
		return ""
	}
	const backendField, workspaceField = 13, 3
	plan, _ := fs.ReadFile(t.archive, "tfplan") // the format is internal, so any surprise means "not recorded"
	return string(protoField(protoField(plan, backendField), workspaceField))
}

func protoField(message []byte, wanted protowire.Number) []byte {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			break
		}
		if number == wanted && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			return value
		}
		message = message[length:]
	}
	return nil
}
