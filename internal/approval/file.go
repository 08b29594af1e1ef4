package approval

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eksgate/eksgate/internal/report"
)

// maxReport bounds the size of a report's file.
const maxReport = 256 << 20

// Load takes the JSON reports at some paths as approved.
func Load(paths []string) (*Approval, error) {
	all := &Approval{}
	for _, path := range paths {
		r, err := ReadReport(path)
		if err != nil {
			return nil, err
		}
		all.Add(Of(r))
	}
	return all, nil
}

// ReadReport reads what eksgate check --format json wrote, in this release or an earlier one.
func ReadReport(path string) (*report.Report, error) {
	const wayOut = "Give the eksgate.json of --report-dir, or the output of eksgate check --format json"
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the report: %w. %s", err, wayOut)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxReport {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for a report", path, maxReport>>20)
	}
	var r report.Report
	text := transform.NewReader(io.LimitReader(file, maxReport), unicode.BOMOverride(transform.Nop))
	err = json.UnmarshalRead(text, &r)
	_, isUnreadable := errors.AsType[*fs.PathError](err)
	switch {
	case isUnreadable:
		return nil, fmt.Errorf("%s is no file that can be read. %s", path, wayOut)
	case err != nil || r.Verdict == "" || r.Findings == nil: // the decoder's error may quote a plan's secret
		return nil, fmt.Errorf("%s is no whole report of eksgate. %s", path, wayOut)
	case !strings.HasPrefix(r.FormatVersion, "1."):
		return nil, fmt.Errorf("%s is a report of a later format than %s. Upgrade eksgate", path, report.FormatVersion)
	}
	return &r, nil
}
