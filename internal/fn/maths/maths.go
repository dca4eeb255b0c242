// Package maths defines the functions of numbers, and those that look values up.
package maths

import "github.com/quolldf/quoll/internal/fn"

// Family lists them.
var Family fn.Family
