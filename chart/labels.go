package chart

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// In pixels: the room that a label takes beside the next, and about what the rest of a chart takes of its width and height.
const lineHeight, besidePlaces, belowPlaces = 18, 100, 80

// mostNamed is the most places for whose labels a chart grows.
const mostNamed = 60

// name labels the places 0, 1 and so on across the chart, or 0, -1 and so on down it. Times and rising numbers are left out
// where they would collide. Other labels cannot be guessed, so the chart first grows, if it may, and then they slant.
func (f *figure) name(names []string, down bool) {
	axis, side, rest, direction := &f.X, &f.size[0], besidePlaces, 1.0
	if down {
		axis, side, rest, direction = &f.Y, &f.size[1], belowPlaces, -1
	}
	names, areTimes := briefTimes(names)
	ordered, each, widest := areTimes || risingNumbers(names), lineHeight, 0
	width := func(label string) int { return int(axis.Tick.Label.Width(label) / pixel) }
	for i, name := range names {
		names[i] = cmp.Or(printable(name, 32), " ")
		widest = max(widest, width(names[i]))
	}
	if ordered && !down {
		each = widest + 10
	} else if !ordered && f.grows && len(names) <= mostNamed {
		*side = max(*side, rest+len(names)*lineHeight)
	}
	var ticks plot.ConstantTicks
	room := *side - rest
	for i := 0; i < len(names); i += 1 + len(names)*each/(room+1) {
		ticks = append(ticks, plot.Tick{Value: direction * float64(i), Label: names[i]})
	}
	if axis.Tick.Marker = ticks; !down && !ordered && (widest+10)*len(ticks) > room {
		axis.Tick.Label.Rotation, axis.Tick.Label.XAlign, axis.Tick.Label.YAlign = math.Pi/4, draw.XRight, draw.YCenter
		slanted := func(length int) int { return int(float64(length) / math.Sqrt2) }
		for _, tick := range ticks {
			f.overhang = max(f.overhang, slanted(width(tick.Label))-besidePlaces/3-int(tick.Value)*room/len(names))
		}
		if f.grows {
			f.size[0], f.size[1] = f.size[0]+f.overhang, f.size[1]+max(0, slanted(widest)-belowPlaces)
		}
	}
	ends := []float64{-0.5 * direction, (float64(len(names)) - 0.5) * direction}
	axis.Min, axis.Max = slices.Min(ends), slices.Max(ends)
}

var spelledTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?)(?:[+-][\d:]+)?$`)

// briefTimes returns a copy of labels. If all spell times, it leaves out their zone and the last fields where none has begun.
func briefTimes(labels []string) (_ []string, areTimes bool) {
	brief := make([]string, len(labels))
	for i, label := range labels {
		parts := spelledTime.FindStringSubmatch(label)
		if parts == nil {
			return slices.Clone(labels), false
		}
		brief[i] = parts[1]
	}
	for _, field := range []struct {
		at   int
		zero string
	}{{16, ":00"}, {10, " 00:00"}, {7, "-01"}, {4, "-01"}} {
		if len(brief) < 2 && field.at < 10 || slices.ContainsFunc(brief, func(t string) bool { return len(t) > field.at && t[field.at:] != field.zero }) {
			break
		}
		for i, t := range brief {
			brief[i] = t[:min(len(t), field.at)]
		}
	}
	return brief, true
}

func risingNumbers(labels []string) bool {
	last := math.Inf(-1)
	for _, label := range labels {
		number, err := strconv.ParseFloat(label, 64)
		if err != nil || number < last {
			return false
		}
		last = number
	}
	return true
}

// wrapped returns a line of text broken between words to fit a width.
func wrapped(line string, style text.Style, width vg.Length) string {
	var lines []string
	for word := range strings.SplitSeq(line, " ") {
		if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// printable returns a user's text on one line of at most so many characters.
func printable(line string, most int) string {
	letters := []rune(line)
	for i, r := range letters {
		if !unicode.IsGraphic(r) {
			letters[i] = ' '
		}
	}
	if len(letters) > most {
		letters = append(letters[:most-1], '…')
	}
	return string(letters)
}
