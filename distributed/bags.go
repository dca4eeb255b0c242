package distributed

import (
	"fmt"

	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/bagjob"
)

// Type lets workers make a bag's elements of type T. It is needed only if none of the [Functions] mentions T.
func Type[T any]() Function { return Func(func(v T) T { return v }) }

// needTypes notes that the workers must have a function that mentions each Go type which a bag has them make.
func (q *query) needTypes(n *plan.Batches) error {
	registry := q.cluster.functions.ForBags()
	for _, t := range wire.JobOf(n).Types() {
		switch found, function := registry.Type(bagjob.TypeName(t)); {
		case found == nil:
			return fmt.Errorf("the workers cannot make values of type %s; add distributed.Type[%[1]s]() to the distributed.Functions", t)
		case found != t:
			return fmt.Errorf("the function %q mentions another type that is also called %s; rename one", function, t)
		case function != "":
			q.needs[function] = q.cluster.functions[function].Signature()
		}
	}
	return nil
}
