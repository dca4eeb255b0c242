package csv

import "github.com/quolldf/quoll/format/internal/textfile"

// input is one file.
type input struct {
	textfile.File
	separator byte
	names     []string
	// quotesAll says that the header has needless quotes, so that "" is just how this file spells an empty field.
	quotesAll bool
	body      int64 // where the header ends
}
