package report

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzAppendString(f *testing.F) {
	f.Add("plain")
	f.Add("\"\\\n\t\x00\x7f\u009b\u202e\xff é 😀 \U000e0001")
	f.Fuzz(func(t *testing.T, text string) {
		encoded := appendString(nil, text)
		var got string
		if err := json.Unmarshal(encoded, &got); err != nil || got != string([]rune(text)) {
			t.Errorf("%q reads back as %q: %v", text, got, err)
		}
		if strings.ContainsAny(string(encoded), "\x1b\x7f\u009b\u202e") {
			t.Errorf("%q has a raw control", encoded)
		}
	})
}
