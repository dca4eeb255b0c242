package race

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
)

// Peak returns the most memory that a process has had, as Linux reports it.
func Peak(pid int) (bytes int64, _ error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	kB, err := strconv.ParseInt(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 10, 64)
	return kB << 10, err
}
