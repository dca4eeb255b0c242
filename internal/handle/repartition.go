package handle

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
)

// Repartition spreads f's rows over n partitions, if its backend has any.
func (f *Frame) Repartition(n int) error {
	const most = 1 << 16
	if n < 1 || n > most {
		return fmt.Errorf("%d partitions are not between 1 and %d", n, most)
	}
	if !f.inProcess() {
		f.rebase(plan.NewRepartition(f.Plan(), n))
	}
	return nil
}
