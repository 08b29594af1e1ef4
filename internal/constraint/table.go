package constraint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"sync"

	"github.com/eksgate/eksgate/policies"
)

// IndexPath is the table as Parse leaves it. It is generated and only saves time: parsing the source would cost
// several times more than the rest of a usual check.
const IndexPath = "constraints/index.jsonl"

// indexHeader is the first line of the index, and all that most runs read of it. Each further line is an entry.
type indexHeader struct {
	Digest string `json:"digest"`
	Files  []File `json:"files"`
}

func digest(files fs.FS) string {
	sum := sha256.New()
	for _, path := range Paths(files) {
		text, _ := fs.ReadFile(files, path) // it was just listed
		sum.Write(append(text, path...))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Index returns what IndexPath must hold.
func Index(files fs.FS) ([]byte, error) {
	all, entries, err := Parse(files)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	err = encoder.Encode(indexHeader{digest(files), all})
	for i := 0; i < len(entries) && err == nil; i++ {
		err = encoder.Encode(entries[i])
	}
	return text.Bytes(), err
}

type table struct {
	files   []File
	entries func() []Entry
}

// load goes by the source if the index is out of date, so that an edit to an entry never goes unnoticed.
func load(files fs.FS) table {
	var header indexHeader
	text, _ := fs.ReadFile(files, IndexPath) // a missing file has no header
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if json.Unmarshal(first, &header) != nil || header.Digest != digest(files) {
		all, entries, err := Parse(files)
		must(err)
		return table{all, func() []Entry { return entries }}
	}
	return table{header.Files, sync.OnceValue(func() (entries []Entry) {
		for line := range bytes.Lines(rest) {
			entries = append(entries, Entry{})
			must(json.Unmarshal(line, &entries[len(entries)-1]))
		}
		return entries
	})}
}

func must(err error) {
	if err != nil {
		panic(err) // the files are built in, and a test reads them
	}
}

var builtIn = sync.OnceValue(func() table { return load(policies.FS) })

// Files says what the entries need of a plan.
func Files() []File { return builtIn().files }

// Entries lists every entry, without its examples. The caller must not change them.
func Entries() []Entry { return builtIn().entries() }
