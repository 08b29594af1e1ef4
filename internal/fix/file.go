package fix

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// File is one of the user's files, as it was planned.
type File struct {
	Path string
	// BOM is the byte order mark that comes before the Text on disk, if any does.
	BOM  string
	Text []byte
	// Bare is the Text with spaces in place of its comments. A comment over several lines makes them one line of it.
	Bare     []byte
	Syntax   *hclsyntax.Body
	comments []hcl.Range
}

// NewFile takes the bytes of a file that is known to parse.
func NewFile(path string, onDisk []byte) *File {
	text := bytes.TrimPrefix(onDisk, []byte("\ufeff"))
	parsed, _ := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	bom := string(onDisk[:len(onDisk)-len(text)])
	f := &File{Path: path, BOM: bom, Text: text, Syntax: parsed.Body.(*hclsyntax.Body)}
	f.Bare, f.comments = withoutComments(text)
	return f
}

// WithoutComments returns code with spaces in place of its comments.
func WithoutComments(text []byte) []byte {
	code, _ := withoutComments(text)
	return code
}

func withoutComments(text []byte) (code []byte, comments []hcl.Range) {
	code = bytes.Clone(text)
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // what does not lex is no comment
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			at, length := token.Range, len(bytes.TrimRight(token.Bytes, "\r\n"))
			at.End.Byte = at.Start.Byte + length
			copy(code[at.Start.Byte:], bytes.Repeat([]byte(" "), length))
			comments = append(comments, at)
		}
	}
	return code, comments
}

// Comments lists the comments that lie within some bytes.
func (f *File) Comments(start, end int) (comments []string) {
	for _, at := range f.comments {
		if start <= at.Start.Byte && at.End.Byte <= end {
			comments = append(comments, string(at.SliceBytes(f.Text)))
		}
	}
	return comments
}

// LineStart returns where the line of code that holds an offset starts. That is never inside a comment.
func (f *File) LineStart(offset int) int { return bytes.LastIndexByte(f.Bare[:offset], '\n') + 1 }

// LineEnd returns where the next line of code starts, or the end of the file.
func (f *File) LineEnd(offset int) int {
	line, _, _ := bytes.Cut(f.Bare[offset:], []byte("\n"))
	return min(offset+len(line)+1, len(f.Bare))
}

// StandsAlone reports whether some bytes have their lines to themselves, but for a comma and comments.
func (f *File) StandsAlone(start, end int) bool {
	before := bytes.TrimSpace(f.Bare[f.LineStart(start):start])
	after := bytes.TrimSpace(f.Bare[end:f.LineEnd(end)])
	return len(before) == 0 && (len(after) == 0 || string(after) == ",")
}
