// Bags times the job of examples/bags beside Dask's bag, on made-up records of which both decode every field.
//
//	go run -C bench ./bags -records 5e6
package main

import (
	"bufio"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/quolldf/quoll/bag"
	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/bench/internal/race"
)

//go:embed bags
var scripts embed.FS

var records = flag.Float64("records", 5e6, "number of employees")

type employee struct {
	ID     int      `json:"id"`
	Team   string   `json:"team"`
	Years  float64  `json:"years"`
	Salary int      `json:"salary"`
	Remote bool     `json:"remote"`
	Jobs   []string `json:"jobs"`
}

func generate(folder string) error {
	const files = 8
	teams := []string{"support", "finance", "design", "sales", "research", "shipping"}
	jobs := []string{"cashier", "courier", "clerk", "auditor", "analyst", "illustrator", "editor", "carpenter", "teller", "driver"}
	random, err := rand.New(rand.NewPCG(1, 1)), os.MkdirAll(folder, 0o750)
	for i := 0; err == nil && i < files; i++ {
		var file *os.File
		if file, err = os.Create(filepath.Join(folder, fmt.Sprint(i, ".jsonl"))); err != nil {
			break
		}
		buffered := bufio.NewWriter(file)
		out := json.NewEncoder(buffered)
		for id := i * int(*records) / files; err == nil && id < (i+1)*int(*records)/files; id++ {
			e := employee{id, teams[random.IntN(len(teams))], math.Round(random.ExpFloat64()*400) / 100, 30_000 + random.IntN(90_000), random.IntN(3) == 0, nil}
			for range 1 + random.IntN(6) {
				e.Jobs = append(e.Jobs, jobs[random.IntN(len(jobs))])
			}
			err = out.Encode(e)
		}
		err = errors.Join(err, buffered.Flush(), file.Close())
	}
	return err
}

type timing struct {
	Seconds, CPU float64
	Min, Max     int
	Mean         float64
}

func cpu() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func ours(ctx context.Context, pattern string) (best timing, _ error) {
	for run := range *race.Runs {
		start, used := time.Now(), cpu()
		employees := bag.ReadJSON[employee](ctx, pattern).Filter(func(e employee) bool { return e.Years < 1 })
		lengths := bag.Map(bag.Pluck[[]string](employees, "jobs"), func(jobs []string) int { return len(jobs) })
		least, most, mean := bag.Min(lengths), bag.Max(lengths), bag.Mean(lengths)
		if err := bag.Compute(ctx, least, most, mean); err != nil {
			return best, err
		}
		if t := (timing{time.Since(start).Seconds(), cpu() - used, least.Value, most.Value, mean.Value}); run == 0 || t.Seconds < best.Seconds {
			best = t
		}
	}
	return best, nil
}

func dask(ctx context.Context, w peers.Workspace, pattern string) (t timing, _ error) {
	python, err := w.Environment(ctx, "dask", "python=3.12", "dask", "distributed", "pyarrow")
	if err != nil {
		return t, err
	}
	out, err := python.Run(ctx, w.Path("bags", "dask_bag.py"), pattern, fmt.Sprint(*race.Runs))
	if err != nil {
		return t, err
	}
	err = json.Unmarshal(out, &t)
	return t, err
}

func run(ctx context.Context) error {
	w, err := peers.Open(scripts)
	if err != nil {
		return err
	}
	folder, err := w.Once(fmt.Sprint("employees-", int(*records)), generate)
	if err != nil {
		return err
	}
	pattern := filepath.Join(folder, "*.jsonl")
	got, err := ours(ctx, pattern)
	if err != nil {
		return err
	}
	want, err := dask(ctx, w, pattern)
	if err != nil {
		return err
	} else if got.Min != want.Min || got.Max != want.Max || math.Abs(got.Mean-want.Mean) > 1e-12 {
		return fmt.Errorf("we give %+v and Dask %+v", got, want)
	}
	ratio := want.Seconds / got.Seconds
	fmt.Printf("%d records: min %d, max %d, mean %.6f in both\n", int(*records), got.Min, got.Max, got.Mean)
	fmt.Printf("Quoll %.2fs (%.2fs of CPU), Dask %.2fs (%.2fs): %.1fx (%.1fx), target 5x %s\n",
		got.Seconds, got.CPU, want.Seconds, want.CPU, ratio, want.CPU/got.CPU, race.Verdict(ratio >= 5))
	return nil
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
