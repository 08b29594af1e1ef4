// Package scenario holds the tests that run the whole gate over the plans of testdata/plans: what each must say, and
// the properties that hold for all of them.
package scenario
