package markdown

import (
	"encoding/json"
	"testing"
)

func TestJSONLooksLikeCode(t *testing.T) {
	for _, value := range []any{
		map[string]any{`a "<b>": c`: []any{-1.5e-9, 0, 12, true, false, nil, "x\\", "</span>", "null", map[string]any{}}, "é": map[string]any{"t": ":"}},
		[]any{}, 7, "alone",
	} {
		source, _ := json.MarshalIndent(value, "", "  ")
		if got, want := JSON(string(source)+"\n"), Code("json", string(source)+"\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
