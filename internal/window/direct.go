package window

import (
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/gofunc"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// The functions in this file read every row of every frame.

func (j *job) weighted() (column.Column, error) {
	c, values, mean := j.args[0], j.floats(0), j.Func.Aggregate == "Mean"
	var total float64
	for _, weight := range j.Func.Weights {
		total += weight
	}
	return result(j, func() kernel[float64] {
		return func(out []float64, f *frames) error {
			f.unanswerBelow(1)
			for i := range f.answered.Ones() {
				start, frame := int(f.starts[i]), values[f.starts[i]:f.ends[i]]
				weights := j.Func.Weights[start-f.first-i-int(j.frame.Start.Offset):][:len(frame)]
				sum, present := 0.0, total
				for k, v := range frame {
					sum += v * weights[k]
				}
				if mean && int(f.counts[i]) < len(j.Func.Weights) {
					present = 0
					for k, weight := range weights {
						present += weight * float64(simd.Bit(c.Has(start+k)))
					}
				}
				if out[i] = sum; mean {
					out[i] /= present
				}
			}
			return nil
		}
	})
}

func (j *job) applied() (column.Column, error) {
	values := mem.Clone(j.floats(0))
	for row := range j.args[0].Valid.Zeros(j.n) {
		values[row] = math.NaN()
	}
	return result(j, func() kernel[float64] {
		var own []float64 // which the function may change
		return func(out []float64, f *frames) (err error) {
			defer gofunc.Recover(&err)
			for i := range f.answered.Ones() {
				own = append(own[:0], values[f.starts[i]:f.ends[i]]...)
				if out[i] = j.Func.Apply(own); i%64 == 0 && j.ctx.Err() != nil {
					return j.ctx.Err()
				}
			}
			return nil
		}
	})
}
