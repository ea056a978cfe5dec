package history

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// However an object is split, and wherever a string is cut, what is kept is JSON with both its ends.
func TestFramerKeepsValidJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{`"`, `\`, "\x1b", "é", "😀", "}", "plain text, "}
	for range 2000 {
		var text strings.Builder
		for range random.IntN(600) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		object, _ := json.Marshal(map[string]any{"a": text.String(), "toolUseResult": []string{text.String()}, "z": 1})
		var f framer
		for rest := object; len(rest) > 0; {
			n := min(len(rest), 1+random.IntN(700))
			f.take(rest[:n])
			rest = rest[n:]
		}
		var kept struct {
			A string
			Z int
		}
		if err := json.Unmarshal(f.out, &kept); err != nil || f.open() || kept.Z != 1 || !utf8.Valid(f.out) {
			t.Fatalf("%v in %s", err, f.out)
		}
		head, tail, _ := strings.Cut(kept.A, "…")
		if !strings.HasPrefix(text.String(), head) || !strings.HasSuffix(text.String(), tail) {
			t.Fatalf("%q became %q", text.String(), kept.A)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(exchange(1, "Bash", "ls", "This command requires approval", true))
	f.Add("12:00 {\n12:01 \"type\": \"result\", \"permission_denials\": [\n{\n\"tool_name\": \"Bash\"}]}\n")
	f.Add(fixture(f, "delegating.stream.jsonl"))
	f.Fuzz(func(t *testing.T, text string) {
		for _, log := range []Log{fileLog(text), streamLog(text)} {
			for record := range new(Scan).Records(t.Context(), log) {
				if record.Call.Tool == "" || record.Outcome == "" || !json.Valid([]byte(record.Call.JSON())) {
					t.Fatalf("unsound record: %+v", record)
				}
			}
		}
	})
}
