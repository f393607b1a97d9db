package payload

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

const (
	sampleTime = "2024-05-14T09:30:00Z"
	sampleUnix = 1715679000
)

// The samples go by the words of a field's name.
var (
	sampleStrings = map[string]string{
		"email": "ada@example.com", "url": "https://example.com/", "uri": "https://example.com/", "link": "https://example.com/",
		"host": "example.com", "ip": "192.0.2.1", "phone": "+12025550100", "currency": "EUR", "country": "DE", "city": "Berlin",
		"locale": "en-GB", "language": "en", "version": "1", "username": "ada", "sku": "SKU-1042", "date": sampleTime[:10],
		"at": sampleTime, "time": sampleTime, "timestamp": sampleTime,
	}
	sampleIntegers = map[string]int{
		"id": 1042, "cents": 1999, "amount": 1999, "price": 1999, "total": 1999, "quantity": 2, "count": 2, "year": 2024, "port": 8080,
		"at": sampleUnix, "time": sampleUnix, "timestamp": sampleUnix,
	}
	sampleNumbers = map[string]float64{
		"amount": 19.99, "price": 19.99, "total": 19.99, "latitude": 52.52, "lat": 52.52, "longitude": 13.405, "lng": 13.405, "lon": 13.405,
	}
)

var (
	wordOfName = regexp.MustCompile(`\p{Lu}+s?\b|\p{Lu}?[^\p{Lu}_. -]+|\p{Lu}+`)
	numberType = regexp.MustCompile(`^\*?(u?int|float)\d*$`)
	numberKey  = regexp.MustCompile(`map\[u?int\d*\]`)
)

// sample gives a value that has no parts.
func sample(shape facts.Element, f facts.TypeField) any {
	words := wordOfName.FindAllString(f.JSON, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	switch shape.Kind {
	case "string":
		return sampleString(shape.Format, f, words)
	case "integer":
		return byName(sampleIntegers, words, 1)
	case "number":
		return byName(sampleNumbers, words, 1.5)
	case "boolean":
		return true
	}
	return Members[any]{}
}

func sampleString(format string, f facts.TypeField, words []string) string {
	// Two IDs in one message should differ, and one ID should be the same in every message.
	digest := crc32.ChecksumIEEE([]byte(strings.Join(words, " ")))
	switch {
	case format == "date-time":
		return sampleTime
	case format == "byte":
		return "ZXhhbXBsZQ=="
	case format == "uuid", slices.Contains(words, "uuid"):
		return fmt.Sprintf("%08x-5717-4562-b3fc-2c963f66afa6", digest)
	case numberType.MatchString(f.Type): // quoted by the ",string" option
		return "1"
	case strings.TrimPrefix(f.Type, "*") == "bool":
		return "true"
	case slices.Contains(words, "id"), slices.Contains(words, "ids"):
		return fmt.Sprintf("%08x", digest)
	}
	return byName(sampleStrings, words, strings.Join(words, " "))
}

// byName goes by the last word that it knows, as in "created at" and "total cents".
func byName[T any](samples map[string]T, words []string, otherwise T) T {
	for _, word := range slices.Backward(words) {
		if value, known := samples[word]; known {
			return value
		}
	}
	return otherwise
}

func sampleKey(f facts.TypeField) string {
	if numberKey.MatchString(f.Type) {
		return "1"
	}
	return "key"
}
