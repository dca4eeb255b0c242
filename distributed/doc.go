// Package distributed runs frames on a few machines. Workers find each other by gossip and need no master:
//
//	cluster, err := distributed.Connect(ctx, "10.0.0.1:7946") // any worker
//	defer cluster.Close()
//	spread, err := convert.ToDistributed(ctx, sales, cluster)
//
// The caller coordinates its own queries. Each worker runs the local engine on its partitions,
// and rows pass from worker to worker. A query survives the loss of a worker. Only holders of the cluster's key get in.
//
// # How it works
//
// Row order is (partition, offset). Plans travel as flat msgpack lists, and tables as Arrow Flight streams that a worker pulls from
// the one that holds them. The plan is cut at each step that needs the rows of other partitions:
//   - Aggregate: partial states are exchanged by a hash of the key, and merged as those of goroutines are. If the groups must come
//     in order and their states are of fixed size, one exchange by ranges of keys serves the sort too. A large group's quantile
//     is found by sorting its values among all workers, and its distinct values by grouping them.
//   - Sort: the caller picks range bounds from a sample, and each worker sorts one range. Positions break the ties of a hot key.
//   - Join: a small side is broadcast, and its keys first thin out the other side below that one's own exchanges. Otherwise both
//     are exchanged by key, and positions restore the order. The rows of a hot key stay where they are, and their matches
//     are broadcast.
//   - Window: rows are exchanged by partition and put back in order. Without partitions they stay spread: an aggregate is broadcast,
//     a running state passes from piece to piece, and a bounded frame or a fill borrows its neighbours' few rows. Only an unbounded
//     frame without such a state, as for an expanding median, needs the rows on one worker.
//   - RowNumber and Slice: prefix sums of the partitions' row counts.
//
// A task's output is one table, whose buckets are ranges of rows. The caller records its copies and the task that made it. Each try
// of a task has a key of its own, so only the one that the caller hears of counts. A lost output is made again if its plan repeats
// exactly, or if nothing has read it. Otherwise the query starts over, or a computed frame is rebuilt whole. Before the first row
// leaves the cluster, outputs that might not repeat are fetched or copied. Liveness comes from beats on the caller's lease; gossip
// only names the members.
package distributed
