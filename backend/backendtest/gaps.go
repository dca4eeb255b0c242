package backendtest

import (
	"strings"

	"github.com/quolldf/quoll/backend"
)

// gaps is all that a backend is known to refuse, by the start of its name and a part of its error.
var gaps = []struct{ backend, message string }{
	{"Spark", "a Go function runs only on the local backend"},
	{"Spark", "Spark cannot run Normalize"},
	{"Spark", "Spark cannot run Widen"}, // this and the next take decimals of more than 38 digits on the way
	{"Spark", "Spark cannot run v * v on"},
	{"Spark", "large shared parts in one step"},
	{"Spark", "Spark cannot run ToDatetime with %U, %W or %s"},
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
