// Package times defines the functions of dates, timestamps and durations.
package times

import "github.com/quolldf/quoll/internal/fn"

// Family lists them.
var Family fn.Family
