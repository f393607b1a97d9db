package facts

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// Holds applies a comparison to a known string. A malformed pattern matches nothing.
func Holds(op Op, subject, operand string) bool {
	switch op {
	case OpEquals:
		return subject == operand
	case OpPrefix:
		return strings.HasPrefix(subject, operand)
	case OpSuffix:
		return strings.HasSuffix(subject, operand)
	case OpContains:
		return strings.Contains(subject, operand)
	case OpTopic:
		return topic.Match(operand, subject)
	case OpGlob:
		matched, _ := path.Match(operand, subject)
		return matched
	case OpRegexp:
		matched, _ := regexp.MatchString(operand, subject)
		return matched
	case OpAtLeast:
		count, _ := strconv.Atoi(subject)
		least, _ := strconv.Atoi(operand)
		return count >= least
	default:
		return false
	}
}
