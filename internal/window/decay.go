package window

import (
	"math"

	"github.com/quolldf/quoll/column"
)

// decayed is the weighted mean and variance of count values, with the sum of their weights and of the weights' squares.
type decayed struct {
	count                             int64
	mean, variance, weight, ofSquares float64
}

func (j *job) decaying() (column.Column, error) {
	c, d := j.args[0], j.Func.Decay
	all, kept, fresh, least := j.floats(0), 1-d.Alpha, 1.0, max(j.Func.Frame.MinPeriods, 1)
	if !d.Adjust {
		fresh = d.Alpha
	}
	mean, root := j.Func.Aggregate == "Mean", j.Func.Aggregate == "Std"
	return running(j, decayed{}, false, func(states []decayed, ids []uint32, out []float64, first int) bool {
		values, out := all[first:][:len(ids)], out[:len(ids)]
		for i, id := range ids {
			s, present := &states[id], c.Has(first+i)
			old, squares := s.weight, s.ofSquares
			if present || !d.IgnoreMissing {
				old, squares = old*kept, squares*(kept*kept)
			}
			if !present {
				s.weight, s.ofSquares = old, squares
			} else {
				v, total := values[i], old+fresh
				past, share := old/total, fresh/total
				if distance := v - s.mean; !mean {
					s.variance, s.ofSquares = past*s.variance+past*share*distance*distance, squares+fresh*fresh
				}
				if v != s.mean {
					s.mean = past*s.mean + share*v
				}
				if s.count, s.weight = s.count+1, total; !d.Adjust {
					s.weight, s.ofSquares = 1, s.ofSquares/(total*total)
				}
			}
			if out[i] = s.mean; !mean {
				out[i] = s.unbiased(root)
			}
			if s.count < least {
				out[i] = math.NaN()
			}
		}
		return true
	})
}

func (s *decayed) unbiased(root bool) float64 {
	free := s.weight*s.weight - s.ofSquares
	if free <= 0 || s.count < 2 {
		return math.NaN()
	}
	variance := s.variance * (s.weight * s.weight / free)
	if root {
		return math.Sqrt(variance)
	}
	return variance
}
