package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"

	"github.com/eksgate/eksgate/internal/support/inert"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Skipped *junitOutcome `xml:"skipped"`
	Error   *junitOutcome `xml:"error"`
	Failure *junitOutcome `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a case for each finding, which fails if the finding blocks, and one for each clean plan.
func writeJUnit(w io.Writer, r *Report) error {
	suite := junitSuite{Name: "eksgate", Time: "0", Errors: len(r.Problems), Skipped: len(r.Waived)}
	for _, problem := range r.Problems {
		suite.Cases = append(suite.Cases, junitCase{
			Name: inert.Text(problem), Class: "eksgate",
			Error: &junitOutcome{Message: inert.Text(problem), Type: "not-checked"},
		})
	}
	mentioned := map[string]bool{}
	for i, f := range slices.Concat(r.Findings, r.Waived) {
		mentioned[f.Plan] = true
		test := junitCase{
			Name: inert.Text(f.Rule + ": " + f.Message), Class: inert.Text(cmp.Or(f.Plan, f.Cluster, "eksgate")),
		}
		switch {
		case i >= len(r.Findings):
			test.Skipped = &junitOutcome{Message: inert.Text(whyWaived(f))}
		case r.Blocks(f):
			test.Failure = &junitOutcome{
				Message: inert.Text(f.Message), Type: string(f.Severity),
				Text: Details(f) + "\nfingerprint: " + f.Fingerprint,
			}
			suite.Failures++
		default:
			test.Output = string(f.Severity) + "\n" + Details(f)
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, plan := range filter(r.Plans, func(plan string) bool { return !mentioned[plan] }) {
		suite.Cases = append(suite.Cases, junitCase{Name: "no findings", Class: inert.Text(plan)})
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
