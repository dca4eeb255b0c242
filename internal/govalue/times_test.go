package govalue

import (
	"os"
	"testing"
	"time"
)

func TestLocalTimesKeepTheirClocksAcrossSummerTime(t *testing.T) {
	rules, err := os.ReadFile("/usr/share/zoneinfo/America/New_York")
	if err != nil {
		t.Skip(err)
	}
	local, err := time.LoadLocationFromTZData("Local", rules) // as package time does when TZ is not set
	if err != nil {
		t.Fatal(err)
	}
	times := []time.Time{time.Date(2024, 1, 15, 0, 0, 0, 0, local), time.Date(2024, 7, 15, 0, 0, 0, 0, local)}
	defer func(real func() string) { localZone = real }(localZone)
	for name, want := range map[string]string{"America/New_York": "America/New_York", "Asia/Tokyo": "UTC", "": "UTC"} {
		localZone = func() string { return name }
		if c, err := fromTimes(times, nil); err != nil || c.Type.Zone() != want || !c.Time(1).Equal(times[1]) {
			t.Errorf("on a machine in %q: %s, %v", name, c.Type, err)
		}
	}
}
