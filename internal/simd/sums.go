package simd

import "math"

// Sums is many [Compensated] sums, with each of their parts in a row.
type Sums struct{ Sum, Lost []float64 }

// Slice returns sums lo to hi.
func (s Sums) Slice(lo, hi int) Sums { return Sums{s.Sum[lo:hi], s.Lost[lo:hi]} }

// Merge sets each sum to those of x and y together. It may start at or before either.
func (s Sums) Merge(x, y Sums) {
	n, done := len(s.Sum), 0
	if s, x, y = s.Slice(0, n), x.Slice(0, n), y.Slice(0, n); hasAVX2 && n >= 4 {
		done = n &^ 3
		mergeSums(&s.Sum[0], &s.Lost[0], &x.Sum[0], &x.Lost[0], &y.Sum[0], &y.Lost[0], done)
	}
	for i := done; i < n; i++ {
		both := Compensated{x.Sum[i], x.Lost[i] + y.Lost[i]}.Plus(y.Sum[i])
		s.Sum[i], s.Lost[i] = both.Sum, both.Lost
	}
}

// Divide sets dst[i] to sum i over by[i], or over the only divisor. It also divides what a rough quotient leaves over,
// so that the mean of equal values is that value.
func (s Sums) Divide(dst, by []float64) {
	by, each := spread(by, len(dst))
	done := 0
	if s = s.Slice(0, len(dst)); hasAVX2 && len(dst) >= 4 {
		var spare [8]float64
		done = len(dst) &^ 3
		divideSums(&dst[0], operandOf(s.Sum, nil), operandOf(by, &spare), &s.Lost[0], done)
	}
	for i := done; i < len(dst); i++ {
		inverse := 1 / by[i&each]
		rough := s.Sum[i] * inverse
		rest := math.FMA(-rough, by[i&each], s.Sum[i]) + s.Lost[i]
		if dst[i] = rough; !math.IsNaN(rest) { // as it is when the sum is not finite
			dst[i] = math.FMA(rest, inverse, rough)
		}
	}
}

// Products sums the products of the distances of x from fromX and y from fromY. A y of one value stands for all.
func Products(x, y []float64, fromX, fromY float64) (sum float64) {
	y, each := spread(y, len(x))
	var lanes [16]float64
	done := 0
	if hasAVX2 && len(x) >= len(lanes) {
		var spare [8]float64
		done = len(x) &^ 15
		productLanes(&lanes, operandOf(x, nil), operandOf(y, &spare), done, fromX, fromY)
	}
	for i := done; i < len(x); i++ {
		lanes[i&15] = math.FMA(x[i]-fromX, y[i&each]-fromY, lanes[i&15])
	}
	for _, lane := range lanes {
		sum += lane
	}
	return sum
}
