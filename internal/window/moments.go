package window

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/simd"
)

// spread has the squared distances of n values from their mean. The mean is measured from the first of them,
// so that it keeps its digits far from zero.
type spread struct{ n, origin, mean, squares float64 }

// plus returns s with another value, and that value's distance from the old mean.
func (s spread) plus(v float64) (spread, float64) {
	if s.n == 0 {
		s.origin = v
	}
	distance := v - s.origin - s.mean
	step := distance * (1 / (s.n + 1))
	return spread{s.n + 1, s.origin, s.mean + step, s.squares + distance*step*s.n}, distance
}

// gap returns how far the mean of y is beyond that of s, and the weight that its square adds to theirs.
func (s spread) gap(y spread) (distance, weight float64) {
	if s.n == 0 || y.n == 0 {
		return 0, 0
	}
	return y.origin - s.origin + (y.mean - s.mean), s.n * y.n / (s.n + y.n)
}

func (s spread) squaresWith(y spread) float64 {
	distance, weight := s.gap(y)
	return s.squares + y.squares + distance*distance*weight
}

func (j *job) spreads() (column.Column, error) {
	values, lost := j.floats(0), int64(j.Func.Params.DDOF())
	root, ofMean := j.Func.Aggregate != "Var", j.Func.Aggregate == "Sem"
	return slide(j, monoid[spread, float64]{
		least: max(lost, 0) + 1,
		add:   func(to, s *spread, row int) { *to, _ = s.plus(values[row]) },
		answer: func(front, back *spread, count int64) (float64, bool) {
			variance := front.squaresWith(*back) / float64(count-lost)
			if ofMean {
				variance /= float64(count)
			}
			if root {
				return math.Sqrt(variance), true
			}
			return variance, true
		},
	})
}

// pairs is the spread of two columns, and the products of their distances.
type pairs struct {
	x, y     spread
	products float64
}

func (j *job) covariances() (column.Column, error) {
	xs, ys, lost, correlates := j.floats(0), j.floats(1), int64(j.Func.Params.DDOF()), j.Func.Aggregate == "Corr"
	return slide(j, monoid[pairs, float64]{
		least: max(lost, 0) + 1,
		add: func(to, p *pairs, row int) {
			x, dx := p.x.plus(xs[row])
			y, dy := p.y.plus(ys[row])
			to.x, to.y, to.products = x, y, p.products+dx*dy*(p.x.n*(1/x.n))
		},
		answer: func(front, back *pairs, count int64) (float64, bool) {
			dx, weight := front.x.gap(back.x)
			dy, _ := front.y.gap(back.y)
			products := front.products + back.products + dx*dy*weight
			if correlates {
				r := products / (math.Sqrt(front.x.squares+back.x.squares+dx*dx*weight) * math.Sqrt(front.y.squares+back.y.squares+dy*dy*weight))
				if math.Abs(r) > 1 {
					r = math.Copysign(1, r)
				}
				return r, true
			}
			return products / float64(count-lost), true
		},
	})
}

// shape is a spread with the third and fourth powers of the distances.
type shape struct {
	spread
	cubes, fourths float64
}

// with merges as in Pébay's formulas for central moments.
func (x shape) with(y shape) shape {
	if x.n == 0 {
		return y
	}
	d, weight := x.gap(y.spread)
	n := x.n + y.n
	p, q := x.n/n, y.n/n
	return shape{
		spread{n, x.origin, x.mean + d*q, x.squares + y.squares + d*d*weight},
		x.cubes + y.cubes + d*d*d*weight*(p-q) + 3*d*(p*y.squares-q*x.squares),
		x.fourths + y.fourths + d*d*d*d*weight*(p*p-p*q+q*q) + 6*d*d*(p*p*y.squares+q*q*x.squares) + 4*d*(p*y.cubes-q*x.cubes),
	}
}

func (j *job) shapes() (column.Column, error) {
	values, skew := j.floats(0), j.Func.Aggregate == "Skew"
	return slide(j, monoid[shape, float64]{
		least: 4 - int64(simd.Bit(skew)),
		add:   func(to, s *shape, row int) { *to = s.with(shape{spread: spread{n: 1, origin: values[row]}}) },
		answer: func(front, back *shape, _ int64) (float64, bool) {
			switch s := front.with(*back); {
			case s.squares == 0 && !skew && j.Func.FiniteOnly:
				return -3, true // as pandas' moving windows have it
			case s.squares == 0:
				return 0, true
			case skew:
				return s.n * math.Sqrt(s.n-1) / (s.n - 2) * s.cubes / (s.squares * math.Sqrt(s.squares)), true
			default:
				return (s.n - 1) / ((s.n - 2) * (s.n - 3)) * (s.n*(s.n+1)*s.fourths/(s.squares*s.squares) - 3*(s.n-1)), true
			}
		},
	})
}
