package backendtest

import (
	"strings"

	"github.com/quolldf/quoll/backend"
)

// gaps is all that a backend is known to refuse, by the start of its name and a part of its error.
var gaps = []struct{ backend, message string }{
	{"Spark", "a Go function runs only on the local backend"},
	{"Spark", "Spark cannot run Normalize"},
	{"Spark", "large shared parts in one step"},
	{"Spark", "Spark cannot run ToDatetime with %U, %W or %s"},
	// Neither a method nor SQL builds these frames, but the random windows have them.
	{"Spark", "Spark cannot run a window from a row to its peers"},
	{"Spark", "Spark cannot run a window with both a distance and a number of rows"},
	{"Spark", "Spark cannot run a rolling window along floats or decimals"},
}

// KnownGap reports whether an error's text is that of something which the backend is known to refuse.
func KnownGap(b backend.Backend, message string) bool {
	for _, gap := range gaps {
		if strings.HasPrefix(b.Name(), gap.backend) && strings.Contains(message, gap.message) {
			return true
		}
	}
	return false
}
