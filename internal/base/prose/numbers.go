package prose

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Number groups the digits in threes.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Amount is Count for a number that may be large.
func Amount(n int64, noun string) string {
	_, counted, _ := strings.Cut(Count(int(min(n, 2)), noun), " ")
	return Number(n) + " " + counted
}

// Rate writes a number per second, with a decimal only where it is small.
func Rate(perSecond float64) string {
	if math.Abs(perSecond) >= 100 {
		return Number(int64(math.Round(perSecond))) + "/s"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", perSecond), ".0") + "/s"
}

// Duration gives a length of time in the largest unit of which it has two, rounded down.
func Duration(d time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{24 * time.Hour, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if d >= 2*unit.length {
			return Amount(int64(d/unit.length), unit.name)
		}
	}
	return Amount(int64(d/time.Second), "second")
}
