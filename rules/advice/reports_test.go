package advice_test

import (
	"strings"
	"testing"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
)

// settles holds, for each public complaint in the corpus, the words that answer it.
var settles = map[string][]string{
	"18160": {"/tmp is outside the working directories", "Add Read(//tmp"},
	"46977": {"runs git and changes to another folder", "git -C /home/user/code/lib show"},
	"22705": {"Every piece is approved"},
	"49350": {"starts with `AWS_PROFILE=dev`", "Bash(AWS_PROFILE=dev aws s3 ls *)"},
	"46785": {"brace expansion", "part1.diff /home/user/project/part2.diff"},
	"59006": {"`-C /home/user/project` stands before the subcommand", "Add Bash(git * commit *) to deny"},
	"79759": {"however specific", "Remove Bash(aws:*)"},
	"10096": {"`:*` is special only at the end", "Bash(git reset* --hard)"},
	"6631":  {"An absolute path needs two", "to Read(//home/user/project/vendor/**)"},
	"6002":  {"It reads .env", "Read(.env)"},
	"28247": {"applies only inside the start folder", "Read(//**)"},
	"74567": {"Edit(path) rules only", "Change Write(test.txt) to Edit(test.txt) in --allowedTools"},
	"67268": {"would not help either, because the path is protected"},
	"79707": {"not trusted", "Trust this folder"},
	"84318": {"Read(/build/**) would match", "only from the folder that it starts in"},
	"34739": {"only after mcp__server__", "mcp__cache__*"},
	"28236": {"in parentheses", "to mcp__plugin_github_github at"},
	"82451": {"a hook cannot lift a deny rule, an ask rule"},
	"65056": {"autoAllowBashIfSandboxed"},
	"95996": {"stands before the subcommand", "Write it as `git worktree remove"},
}

func TestEachComplaintIsSettled(t *testing.T) {
	scenarios, err := scenario.Read("../../testdata/corpus/reports.jsonl")
	if err != nil || len(scenarios) != len(settles) {
		t.Fatalf("read %d scenarios, want %d: %v", len(scenarios), len(settles), err)
	}
	for _, s := range scenarios {
		p, err := s.Policy(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		said := explanation(p, new(gates.Decide(p, s.Calls[0].Call())))
		for _, phrase := range settles[strings.TrimPrefix(s.Name, "reports/")] {
			if !strings.Contains(said, phrase) {
				t.Errorf("%s\nwant %q in:\n%s", s.About, phrase, said)
			}
		}
	}
}

func explanation(p *rules.Policy, d *gates.Decision) string {
	lines := []string{d.Reason}
	for _, step := range d.Trace {
		lines = append(lines, step.Text)
	}
	misses := advice.NearMisses(p, d)
	for _, miss := range misses {
		lines = append(lines, miss.Why, miss.Repair)
	}
	remedies := advice.FixesAfter(p, d, advice.Goals(d, misses)[0], misses)
	for _, fix := range remedies.Fixes {
		lines = append(lines, fix.Summary, fix.Effect)
	}
	return strings.Join(append(lines, remedies.Obstacle), "\n")
}
