package window

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/group"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/vec"
)

// eachFrame runs any aggregate by making each frame a group, so its time grows with the frames' width.
func (j *job) eachFrame() (column.Column, error) {
	alone, aggregates := par.WithThreads(j.ctx, 1), []group.Aggregate{j.Aggregate(j.Table.Schema)}
	args := &column.Table{Schema: dtype.NewSchema(aggregates[0].Args...), Len: j.n}
	for _, arg := range j.args {
		args.Columns = append(args.Columns, *arg)
	}
	ofNothing, err := j.aggregate(alone, aggregates, args.Slice(0, 0), nil, 1)
	if err != nil {
		return column.Column{}, err
	}
	out, _ := vec.NewAssemblers([]dtype.Field{j.Result}, j.n) // the table has as many rows
	missing := vec.Missing(nil, j.Result.Type, 1)
	err = j.walk(true, func() visitor {
		var rows, ids []uint32
		return func(f *frames) error {
			first, starts, ends := f.first, f.starts, f.ends
			for done := 0; done < len(starts); {
				rows, ids = rows[:0], ids[:0]
				answerOf := map[int]*column.Column{}
				n := 0
				for ; done+n < len(starts) && len(rows) < j.pieceRows(); n++ {
					switch start, end := starts[done+n], ends[done+n]; {
					case !f.answered.Get(done + n):
						answerOf[n] = &missing
					case start == end:
						answerOf[n] = &ofNothing.Columns[0]
					default:
						for row := start; row < end; row++ {
							rows, ids = append(rows, uint32(row)), append(ids, uint32(n))
						}
					}
				}
				var answers *column.Table
				if len(rows) > 0 {
					taken, err := vec.TakeTable(alone, args, rows)
					if err == nil {
						answers, err = j.aggregate(alone, aggregates, taken, ids, n)
					}
					if err != nil {
						return err
					}
				}
				for from, i := 0, 0; i <= n; i++ {
					if answer := answerOf[i]; answer != nil || i == n {
						if from < i {
							run := answers.Columns[0].Slice(from, i)
							out[0].Adopt(first+done+from, &run)
						}
						if from = i + 1; answer != nil {
							out[0].Adopt(first+done+i, answer)
						}
					}
				}
				done += n
			}
			return nil
		}
	})
	if err != nil {
		return column.Column{}, err
	}
	return out[0].Finish(j.ctx)
}
