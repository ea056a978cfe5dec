package scenario

import (
	"encoding/json"
	"slices"
	"testing"

	"gatewalk/rules"
)

func TestChanges(t *testing.T) {
	before := Scenario{
		Mode: rules.Manual, Tools: "Bash Read",
		Calls: []Call{{Tool: "Bash", Input: json.RawMessage(`{"command":"ls"}`), Verdict: rules.Allow}},
	}
	after := before.Unanswered()
	if changes := Changes(after, before); changes != nil {
		t.Errorf("a first recording changed %q", changes)
	}
	after.Mode, after.Tools = rules.Manual, "Bash"
	after.Calls[0].Verdict, after.Calls[0].Scope = rules.Ask, "userSettings"
	want := []string{"only the old recording has tool Read", `Bash {"command":"ls"}: was allow, is ask by userSettings`}
	if got := Changes(before, after); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
