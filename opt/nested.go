package opt

// Along names further columns to explode in step with the first. In each row their lists must be equally long.
type Along []string

// ForExplode is [Along] and [IgnoreIndex].
type ForExplode interface{ explode() }

func (Along) explode()       {}
func (IgnoreIndex) explode() {}
