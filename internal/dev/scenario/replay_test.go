package scenario_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gatewalk/internal/dev/scenario"
)

var corpus = flag.String("corpus", "../../../testdata/corpus/*.jsonl", "the recorded scenarios to replay, as a glob")

// TestCorpus replays what the real client answered, with no client at hand.
func TestCorpus(t *testing.T) {
	files, err := filepath.Glob(*corpus)
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios match %s: %v", *corpus, err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".jsonl"), func(t *testing.T) {
			t.Parallel()
			scenarios, err := scenario.Read(file)
			if err != nil {
				t.Fatal(err)
			}
			if runtime.GOOS == "windows" {
				if scenarios = slices.DeleteFunc(scenarios,
					func(s scenario.Scenario) bool { return s.Windows == nil }); len(scenarios) == 0 {
					t.Skip("these are Linux machines, with links and names that Windows cannot hold")
				}
			}
			for _, s := range scenarios {
				replay(t, s)
			}
		})
	}
}

func replay(t *testing.T, s scenario.Scenario) {
	t.Helper()
	// In an untrusted folder, gatewalk asks git whether the local file is tracked.
	if _, err := exec.LookPath("git"); err != nil && (s.NeedsGit() || s.Trusted != nil) {
		t.Logf("%s: skipped, because git is not installed", s.Name)
		return
	}
	policy, err := s.Policy(t.TempDir())
	if err != nil {
		if s.Error == "" {
			t.Errorf("%s: %v", s.Name, err)
		}
		return
	}
	for _, difference := range s.Differences(policy) {
		t.Errorf("%s: %s", s.Name, difference)
	}
}
