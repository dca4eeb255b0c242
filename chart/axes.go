package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= rough {
			return digit * power
		}
	}
	return 10 * power
}

// widened returns a range that floats can divide into parts, which is the given one unless its ends all but coincide.
func widened(lo, hi float64) (_, _ float64, _ error) {
	if !(hi-lo <= 1e307) {
		return 0, 0, fmt.Errorf("the values from %g to %g are too far apart to draw; divide them or take their logarithm", lo, hi)
	} else if hi-lo > max(math.Abs(lo)*1e-14, 1e-300) {
		return lo, hi, nil
	}
	margin := 0.5
	if math.Abs(lo) > 1e12 {
		margin = math.Abs(lo) / 100
	}
	return max(lo-margin, -math.MaxFloat64), min(hi+margin, math.MaxFloat64), nil
}

const mostTicks = 9

func numberTicks(lo, hi float64) (ticks []plot.Tick) {
	step := roundStep((hi - lo) / mostTicks)
	for i := range mostTicks + 1 {
		if v := (math.Ceil(lo/step) + float64(i)) * step; v <= hi+step/1e6 {
			ticks = append(ticks, plot.Tick{Value: v, Label: spell(v, step)})
		}
	}
	return ticks
}

// spell writes a number as finely as a step needs, with a letter for thousands and above if the step is that coarse.
func spell(v, step float64) string {
	if v == 0 {
		return "0"
	} else if step >= 1e15 || step < 1e-6 {
		return strconv.FormatFloat(v, 'g', 8, 64)
	}
	unit := 0
	for ; step >= 5e3 || unit > 0 && step >= 100; unit++ {
		v, step = v/1e3, step/1e3
	}
	return strconv.FormatFloat(v, 'f', max(0, int(math.Ceil(-math.Log10(step)-1e-9))), 64) + []string{"", "k", "M", "B", "T", "Q"}[unit]
}

// timeTicks is for seconds from 1970 on a wall clock.
func timeTicks(lo, hi float64) (ticks []plot.Tick) {
	const minute, hour, day, month = 60, 3600, 86400, 30.4 * 86400
	rough := (hi - lo) / (mostTicks - 1)
	atLeast := func(steps ...float64) float64 {
		if i := slices.IndexFunc(steps, func(step float64) bool { return step >= rough }); i >= 0 {
			return steps[i]
		}
		return 0
	}
	first := time.Unix(int64(lo), 0).UTC()
	var at func(i int) time.Time
	var layout, larger string
	if step := atLeast(1, 2, 5, 15, 30, minute, 2*minute, 5*minute, 15*minute, 30*minute, hour, 3*hour, 6*hour, 12*hour, day, 2*day, 7*day, 14*day); step > 0 {
		length := time.Duration(step) * time.Second
		at = func(i int) time.Time { return first.Truncate(length).Add(time.Duration(i) * length) }
		if layout, larger = "15:04", "2006-01-02"; step < minute {
			layout = "15:04:05"
		} else if step >= day {
			layout, larger = "Jan 2", "2006"
		}
	} else {
		months := int(math.Round(atLeast(month, 2*month, 3*month, 6*month) / month))
		if layout, larger = "Jan", "2006"; months == 0 {
			months, layout, larger = 12*int(max(1, roundStep(rough/12/month))), "2006", ""
		}
		start := (first.Year()*12 + int(first.Month()) - 1) / months * months
		at = func(i int) time.Time { return time.Date(0, time.Month(1+start+i*months), 1, 0, 0, 0, 0, time.UTC) }
	}
	shown := ""
	for i := range mostTicks + 2 {
		if t := at(i); float64(t.Unix()) >= lo && float64(t.Unix()) <= hi {
			label := t.Format(layout)
			if t.Format(larger) != shown {
				shown = t.Format(larger)
				label += "\n" + shown
			}
			ticks = append(ticks, plot.Tick{Value: float64(t.Unix()), Label: label})
		}
	}
	return ticks
}

// name labels the places 0, 1 and so on across the chart, or 0, -1 and so on down it, leaving out those that would collide.
func (f *figure) name(names []string, down bool) {
	axis, room, direction, widest := &f.X, f.size[0]-100, 1.0, 0.0
	if down {
		axis, room, direction = &f.Y, f.size[1]-80, -1
	}
	const lineHeight = 18
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += 1 + len(names)*lineHeight/(room+1) {
		label := cmp.Or(printable(names[i], 32), " ")
		ticks, widest = append(ticks, plot.Tick{Value: direction * float64(i), Label: label}), max(widest, float64(axis.Tick.Label.Width(label)/pixel))
	}
	if axis.Tick.Marker = ticks; !down && (widest+10)*float64(len(ticks)) > float64(room) {
		axis.Tick.Label.Rotation, axis.Tick.Label.XAlign, axis.Tick.Label.YAlign = math.Pi/4, draw.XRight, draw.YCenter
	}
	ends := []float64{-0.5 * direction, (float64(len(names)) - 0.5) * direction}
	axis.Min, axis.Max = slices.Min(ends), slices.Max(ends)
}
