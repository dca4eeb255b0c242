package flow

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"time"

	"github.com/quolldf/quoll/flow/internal/store"
)

// Record is one run of a workflow, with its ID, Workflow, Error, when it Started, how long it Took, and its Steps, one for each task.
// Its State is "done", "failed", or "unfinished" for a run that is under way or was killed.
type Record = store.Record

// Step is what became of a task in a run, with its Name, Version and Tries, when it Started and how long it Took.
// Its State is "ran", "cached", "failed", "skipped" or "running", and Why gives the reason. After has the Number of each step that it waited for.
type Step = store.Step

// History returns the latest runs in a store and domain, at most limit of them and the latest first.
func History(limit int, options ...ForHistory) ([]Record, error) {
	folder, domain := place(options)
	records, err := store.History(folder, domain, limit)
	if err != nil {
		return nil, fmt.Errorf("flow: History: %w", err)
	}
	return records, nil
}

//go:embed page.html
var pageText string

// The measures of a graph, in pixels.
const boxWidth, boxHeight, gapAcross, gapDown = 170, 44, 50, 14

type box struct {
	Step
	X, Y int
}

type graph struct {
	Record
	Boxes         []box
	Edges         []string // as paths of SVG
	Width, Height int
}

// WritePage writes an HTML page that needs no other file, with the graph and the steps of each run.
func WritePage(w io.Writer, records []Record) error {
	graphs := make([]graph, len(records))
	for i, record := range records {
		graphs[i] = layOut(record)
	}
	page, err := template.New("").Funcs(template.FuncMap{"took": func(d time.Duration) time.Duration { return d.Round(time.Millisecond) }}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, graphs)
}

// layOut puts each step one column to the right of the last that it follows.
func layOut(record Record) graph {
	g, steps := graph{Record: record}, map[int]Step{}
	for _, step := range record.Steps {
		steps[step.Number] = step
	}
	placed, filled := map[int]box{}, map[int]int{}
	var place func(number int) box
	place = func(number int) box {
		b, done := placed[number]
		if done {
			return b
		}
		b.Step, placed[number] = steps[number], b
		for _, earlier := range b.After {
			b.X = max(b.X, place(earlier).X+boxWidth+gapAcross)
		}
		b.Y = filled[b.X]
		filled[b.X], placed[number] = b.Y+boxHeight+gapDown, b
		for _, earlier := range b.After {
			x, y := placed[earlier].X+boxWidth, placed[earlier].Y+boxHeight/2
			g.Edges = append(g.Edges, fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x, y, x+gapAcross/2, y, b.X-gapAcross/2, b.Y+boxHeight/2, b.X, b.Y+boxHeight/2))
		}
		g.Boxes, g.Width, g.Height = append(g.Boxes, b), max(g.Width, b.X+boxWidth+2), max(g.Height, b.Y+boxHeight+2)
		return b
	}
	for _, step := range record.Steps {
		place(step.Number)
	}
	return g
}
