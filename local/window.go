package local

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
)

func (e *execution) window(n *plan.Window) (*column.Table, error) {
	return nil, fmt.Errorf("this backend cannot run this step: %s", n)
}
