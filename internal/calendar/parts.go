package calendar

import (
	"iter"
	"maps"
)

// The parts of formats and frequencies, for a backend that translates them.

// Item is a directive of a format, or else one byte of its literal text.
type Item struct {
	Directive, Literal, Flag byte
	// A directive that is digits has a width and a range.
	Width, Least, Most int
}

// Items returns the parts of f, with shorthands such as %F spelled out.
func (f *Format) Items() []Item {
	all := make([]Item, len(f.items))
	for i, it := range f.items {
		n := numbers[it.directive]
		all[i] = Item{it.directive, it.literal, it.flag, int(n.width), int(n.least), int(n.most)}
	}
	return all
}

// Rule says where the anchors of a frequency lie: every so many Days or Months from Phase, twice a month, or else on business days.
type Rule struct {
	Days, Months, Phase        int64
	TwiceAMonth, End, Business bool
}

// Rule returns the rule that [anchors.Anchor] follows.
func (a anchors) Rule() Rule {
	r := Rule{Phase: a.phase, TwiceAMonth: a.kind == twiceAMonth, End: a.end, Business: a.business}
	if a.kind == byMonths {
		r.Months = a.every
	} else {
		r.Days = a.every
	}
	return r
}

// Units returns the nanoseconds in each unit that [UnitNanos] knows, by its name in lower case.
func Units() iter.Seq2[string, int64] { return maps.All(unitNanos) }
