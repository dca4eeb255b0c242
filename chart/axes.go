package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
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

func numberTicks(lo, hi float64) []plot.Tick { return ticksEvery(roundStep((hi-lo)/mostTicks), lo, hi) }

// wholeTicks is for integers.
func wholeTicks(lo, hi float64) []plot.Tick {
	return ticksEvery(max(1, roundStep((hi-lo)/mostTicks)), lo, hi)
}

func ticksEvery(step, lo, hi float64) (ticks []plot.Tick) {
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

// Lengths of time in seconds. A month is the mean one.
const minute, hour, day, month = 60, 3600, 86400, 365.2425 / 12 * 86400

var clockSteps = []float64{1, 2, 5, 15, 30, minute, 2 * minute, 5 * minute, 15 * minute, 30 * minute, hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day}

// timeStep is roundStep for seconds.
func timeStep(rough float64) float64 {
	steps := append(slices.Clip(clockSteps), month, 2*month, 3*month, 6*month)
	if i, _ := slices.BinarySearch(steps, rough); i < len(steps) {
		return steps[i]
	}
	return 12 * month * max(1, roundStep(rough/12/month))
}

// timeTicks is for seconds from 1970 on a wall clock.
func timeTicks(lo, hi float64) (ticks []plot.Tick) {
	first := time.Unix(int64(lo), 0).UTC()
	var at func(i int) time.Time
	var layout, larger string
	if step := timeStep((hi - lo) / (mostTicks - 1)); step < month {
		length := time.Duration(step) * time.Second
		at = func(i int) time.Time { return first.Truncate(length).Add(time.Duration(i) * length) }
		if layout, larger = "15:04", "2006-01-02"; step < minute {
			layout = "15:04:05"
		} else if step >= day {
			layout, larger = "Jan 2", "2006"
		}
	} else {
		months := int(math.Round(step / month))
		if layout, larger = "Jan", "2006"; months >= 12 {
			layout, larger = "2006", ""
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
