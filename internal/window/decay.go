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

// decayer adds rows to a decayed state.
type decayer struct {
	Decay
	kept, fresh  float64 // of the old weight, and the weight of a new value
	least        int64
	spread, root bool
}

func (j *job) decaying() (column.Column, error) {
	d := &decayer{j.Func.Decay, 1 - j.Func.Decay.Alpha, 1, max(j.Func.Frame.MinPeriods, 1), j.Func.Aggregate != "Mean", j.Func.Aggregate == "Std"}
	if !d.Adjust {
		d.fresh = d.Alpha
	}
	all, valid := j.floats(0), j.args[0].Valid
	return running(j, decayed{}, false, func(states []decayed, ids []uint32, out []float64, first int) bool {
		if j.ids == nil && (valid == nil || valid.Slice(first, first+len(ids)).Count() == len(ids)) && d.settled(&states[0]) {
			d.addSettled(&states[0], out, all[first:][:len(ids)])
			return true
		}
		if j.ids == nil && !d.spread {
			d.addMeans(&states[0], out, all[first:][:len(ids)], valid.Slice(first, first+len(ids)))
			return true
		}
		for i, id := range ids {
			s := &states[id]
			if valid == nil || valid.Get(first+i) {
				d.add(s, all[first+i])
			} else if !d.IgnoreMissing {
				s.weight, s.ofSquares = s.weight*d.kept, s.ofSquares*(d.kept*d.kept)
			}
			if out[i] = s.mean; s.count < d.least {
				out[i] = math.NaN()
			} else if d.spread {
				out[i] = d.finish(s.variance * s.unbiasing())
			}
		}
		return true
	})
}

// shares returns the parts that the past and a new value have in the new mean.
func (d *decayer) shares(weight float64) (past, share, total float64) {
	total = weight*d.kept + d.fresh
	return weight * d.kept / total, d.fresh / total, total
}

func blend(mean, variance, v, past, share float64) (_, _ float64) {
	distance := v - mean
	if distance != 0 { // or rounding would move a constant
		mean = past*mean + share*v
	}
	return mean, past*variance + past*share*distance*distance
}

func (d *decayer) add(s *decayed, v float64) {
	past, share, total := d.shares(s.weight)
	s.mean, s.variance = blend(s.mean, s.variance, v, past, share)
	if s.count, s.weight, s.ofSquares = s.count+1, total, s.ofSquares*(d.kept*d.kept)+d.fresh*d.fresh; !d.Adjust {
		s.weight, s.ofSquares = 1, s.ofSquares/(total*total)
	}
}

// settled reports whether another value leaves the weights as they are, which is so after some dozen spans.
func (d *decayer) settled(s *decayed) bool {
	next := *s
	d.add(&next, s.mean)
	return s.count >= d.least && next.weight == s.weight && (!d.spread || next.ofSquares == s.ofSquares)
}

func (d *decayer) addSettled(s *decayed, out, values []float64) {
	past, share, _ := d.shares(s.weight)
	mean, variance, unbiasing := s.mean, s.variance, s.unbiasing()
	for i, v := range values {
		if mean, variance = blend(mean, variance, v, past, share); d.spread {
			out[i] = d.finish(variance * unbiasing)
		} else {
			out[i] = mean
		}
	}
	s.count, s.mean, s.variance = s.count+int64(len(values)), mean, variance
}

// addMeans is add for a batch of one partition, with only what a mean needs, and that in registers.
func (d *decayer) addMeans(s *decayed, out, values []float64, valid column.Bitmap) {
	count, mean, weight := s.count, s.mean, s.weight
	for i, v := range values {
		if valid == nil || valid.Get(i) {
			past, share, total := d.shares(weight)
			if mean, _ = blend(mean, 0, v, past, share); !d.Adjust {
				total = 1
			}
			count, weight = count+1, total
		} else if !d.IgnoreMissing {
			weight *= d.kept
		}
		if out[i] = mean; count < d.least {
			out[i] = math.NaN()
		}
	}
	s.count, s.mean, s.weight = count, mean, weight
}

func (s *decayed) unbiasing() float64 {
	free := s.weight*s.weight - s.ofSquares
	if free <= 0 || s.count < 2 {
		return math.NaN()
	}
	return s.weight * s.weight / free
}

func (d *decayer) finish(variance float64) float64 {
	if d.root {
		return math.Sqrt(variance)
	}
	return variance
}
