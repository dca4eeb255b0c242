// Package sqlfn defines the functions whose meaning only SQL has.
package sqlfn

import "github.com/quolldf/quoll/internal/fn"

// Family lists them.
var Family fn.Family
