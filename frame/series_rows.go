package frame

import "github.com/quolldf/quoll/opt"

// A Series is a frame of one column, so what selects rows is the same for both.

// ILoc is [DataFrame.ILoc].
func (s *Series) ILoc(start, stop int, options ...opt.ForILoc) *Series {
	return (*Series)(s.ToFrame().ILoc(start, stop, options...))
}

// Take is [DataFrame.Take].
func (s *Series) Take(positions ...int) *Series {
	return (*Series)(s.ToFrame().Take(positions...))
}

// Loc is [DataFrame.Loc].
func (s *Series) Loc(labels ...any) *Series {
	return (*Series)(s.ToFrame().Loc(labels...))
}

// XS is [DataFrame.XS].
func (s *Series) XS(key any, options ...opt.ForXS) *Series {
	return (*Series)(s.ToFrame().XS(key, options...))
}

// LocRange is [DataFrame.LocRange].
func (s *Series) LocRange(first, last any) *Series {
	return (*Series)(s.ToFrame().LocRange(first, last))
}

// Truncate is [DataFrame.Truncate].
func (s *Series) Truncate(before, after any) *Series {
	return (*Series)(s.ToFrame().Truncate(before, after))
}

// DropLabels is [DataFrame.DropLabels].
func (s *Series) DropLabels(labels any, options ...opt.ForDropLabels) *Series {
	return (*Series)(s.ToFrame().DropLabels(labels, options...))
}

// Reindex is [DataFrame.Reindex].
func (s *Series) Reindex(labels any, options ...opt.ForReindex) *Series {
	return (*Series)(s.ToFrame().Reindex(labels, options...))
}

// DropNA is [DataFrame.DropNA].
func (s *Series) DropNA(options ...opt.ForDropNA) *Series {
	return (*Series)(s.ToFrame().DropNA(options...))
}

// DropDuplicates is [DataFrame.DropDuplicates].
func (s *Series) DropDuplicates(options ...opt.ForDuplicated) *Series {
	return (*Series)(s.ToFrame().DropDuplicates(options...))
}

// Sample is [DataFrame.Sample].
func (s *Series) Sample(options ...opt.ForSample) *Series {
	return (*Series)(s.ToFrame().Sample(options...))
}

// IsNA is [DataFrame.IsNA].
func (s *Series) IsNA() *Series {
	return (*Series)(s.ToFrame().IsNA())
}

// NotNA is [DataFrame.NotNA].
func (s *Series) NotNA() *Series {
	return (*Series)(s.ToFrame().NotNA())
}
