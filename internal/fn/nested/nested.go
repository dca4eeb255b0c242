// Package nested defines the functions of categories, lists and structs.
package nested

import "github.com/quolldf/quoll/internal/fn"

// Family lists them.
var Family fn.Family
