// Package strs defines the functions of text.
package strs

import "github.com/quolldf/quoll/internal/fn"

// Family lists them.
var Family fn.Family
