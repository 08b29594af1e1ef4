package report

func (m markdownWriter) graphs() []string { return nil }
