package replay_test

import (
	"encoding/json"
	"runtime"
	"slices"
	"testing"

	"gatewalk/internal/dev/scenario"
	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/rules/gates"
)

// The log is real. It also has a missing file and one without write permission, which are not the sandbox's doing.
func TestOnlyWhatTheSandboxAccountsForIsBlamedOnIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it is a Linux machine")
	}
	for enabled, want := range map[string][]string{
		"true": {
			"reads .env", "writes ~/notes/z", "writes ~/.bashrc", "writes .git/config", "meets .bash_profile",
			"reads ~/.aws/credentials", "writes ~/.cache/tool/b", "reaches example.com",
		},
		"false": {"noted by the client"},
	} {
		var s scenario.Scenario
		if err := json.Unmarshal([]byte(`{"args": ["--allowedTools", "Bash"], "settings": {"project": {"sandbox":
			{"enabled": `+enabled+`, "filesystem": {"denyRead": [".env"]}}}},
			"files": {".env": "", "src/a.txt": "", "/home/user/.aws/credentials": ""}}`), &s); err != nil {
			t.Fatal(err)
		}
		p, err := s.Policy(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		scan := history.Scan{Keep: history.Outcome.Notable}
		scan.Blames = func(record history.Record) bool { return replay.IsBlocked(p, record.Call, &record) }
		log, err := history.File("testdata/blocked.jsonl")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for record := range scan.Records(t.Context(), log) {
			d := gates.Decide(p, record.Call).Having(p, replay.Stopped(p, record.Call, &record))
			if got = append(got, "noted by the client"); len(d.Blocks) > 0 {
				got[len(got)-1] = d.Blocks[0].Words
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("enabled %s: got %q", enabled, got)
		}
	}
}
