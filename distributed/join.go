package distributed

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
)

func (q *query) join(n *plan.Join) ([]piece, error) {
	return nil, fmt.Errorf("this backend cannot run this step: %s", n)
}
