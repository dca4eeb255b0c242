package maths

import (
	"math"
	"testing"
)

// The answers are Python's.
func TestHyperbolicFunctionsReachTheLargestFloats(t *testing.T) {
	for i, c := range [][2]float64{{sinh(-710), -1.1169973830808557e+308}, {cosh(-709.6), 7.487457372484647e+307}, {sinh(-3), -10.017874927409903}} {
		if !(math.Abs(c[0]/c[1]-1) < 1e-15) {
			t.Errorf("case %d gives %v, want %v", i, c[0], c[1])
		}
	}
}
