package s3

import "testing"

func TestPartsStayWithinTheProtocolAndReachTerabytes(t *testing.T) {
	var total int64
	for i := range 10_000 {
		size := partSize(i)
		if size < 5<<20 || size > 5<<30 || size > max(5<<20, total/400) {
			t.Fatalf("after %d bytes, part %d has %d", total, i, size)
		}
		total += size
	}
	if total < 5e12 {
		t.Errorf("the parts hold only %d bytes", total)
	}
}
