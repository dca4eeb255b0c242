package dialect_test

import (
	"reflect"
	"testing"

	"github.com/quolldf/quoll/internal/agg"
	"github.com/quolldf/quoll/internal/builtin"
	"github.com/quolldf/quoll/internal/window"
	"github.com/quolldf/quoll/spark/internal/dialect"
)

func TestEveryFunctionIsTranslatedOrRefusedByName(t *testing.T) {
	for _, name := range builtin.Names() {
		if !dialect.Knows(name) {
			t.Errorf("the function %s is in no table", name)
		}
	}
	for _, f := range agg.Funcs() {
		if f != agg.Go && !dialect.KnowsAggregate(f.Name) {
			t.Errorf("the aggregate %s is in no table", f.Name)
		}
	}
}

// A setting that the translation does not read would give another answer without a word.
func TestWindowsAndAggregatesHaveNoNewSetting(t *testing.T) {
	for settings, known := range map[reflect.Type]int{
		reflect.TypeFor[window.Func](): 13, reflect.TypeFor[window.Frame](): 4, reflect.TypeFor[window.Bound](): 4,
		reflect.TypeFor[window.Decay](): 3, reflect.TypeFor[agg.Params](): 5,
	} {
		if settings.NumField() != known {
			t.Errorf("%s has %d fields, and the translation knows %d", settings, settings.NumField(), known)
		}
	}
}
