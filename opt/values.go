package opt

import "github.com/quolldf/quoll/dtype"

// ForBetween is a [Closed], which is pandas' inclusive. The default is [ClosedBoth].
type ForBetween interface{ between() }

func (Closed) between() {}

// ForReplace is [Regex], which is false by default.
type ForReplace interface{ replace() }

func (Regex) replace() {}

// DType is the type of a call's result.
type DType dtype.Type

// ForToNumeric is [Raise] or [Coerce], and [DType].
type ForToNumeric interface{ toNumeric() }

func (Errors) toNumeric() {}
func (DType) toNumeric()  {}
