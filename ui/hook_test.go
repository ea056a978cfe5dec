package ui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"gatewalk/internal/history"
	"gatewalk/internal/hook"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/ui/report"
)

// hookOutput answers the hook's input in a trusted project, or gives nothing.
func hookOutput(t *testing.T, entrypoint, text string) report.HookOutput {
	t.Helper()
	host := settings.InMemory(map[string]string{
		"/h/.claude.json": `{"projects": {"/h/p": {"hasTrustDialogAccepted": true}}}`,
		"/h/.claude/settings.json": `{"permissions": {
			"deny": ["Bash(aws *)", "Read(//h/p/sub/key.txt)", "WebSearch"],
			"ask": ["Bash(git push *)"]},
			"hooks": {"PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "guard"}]}]}}`,
		"/h/p/.claude/settings.json": `{"permissions": {"allow": ["Bash(git add *)", "Bash(make *)", "Bash(aws s3 ls)"]},
			"sandbox": {"enabled": true, "filesystem": {"denyWrite": ["./dist"]}}}`,
		"/h/p/.claude/settings.local.json": `{"permissions": {"allow": ["Bash(npm ci)",]}}`,
		"/h/p/.claude/agents/careful.md":   "---\nname: careful\ndescription: d\npermissionMode: dontAsk\n---\n",
		"/h/p/sub/key.txt":                 "", "/h/p/a.txt": "", "/h/p/dist/": "", "/bin/bwrap": "", "/bin/socat": "",
	}, "/h/p", map[string]string{"HOME": "/h", "PATH": "/bin"})
	batch := hook.Parse(text, history.EntryOf(entrypoint))
	if len(batch.Suspects) == 0 {
		return report.HookOutput{}
	}
	refusals, err := batch.Replay(host, settings.Query{})
	if err != nil {
		t.Fatal(err)
	}
	return report.NewHookOutput(refusals)
}

// batchOf is the hook's input for calls, each followed by its result.
func batchOf(more string, callsAndResults ...string) string {
	var calls []string
	for i := 0; i < len(callsAndResults); i += 2 {
		call, _ := rules.ParseCall(callsAndResults[i])
		result, _ := json.Marshal(callsAndResults[i+1])
		calls = append(calls, fmt.Sprintf(`{"tool_name":%q,"tool_input":%s,"tool_response":%s}`, call.Tool,
			call.JSON(), result))
	}
	return `{` + cmp.Or(more, `"session_id":"1"`) + `,"hook_event_name":"PostToolBatch","permission_mode":"default",` +
		`"cwd":"/h/p","tool_calls":[` + strings.Join(calls, ",") + `]}`
}

// The client's own words.
const (
	byRule      = "Permission to use Bash with command x has been denied."
	byPathRule  = "<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>"
	byMode      = "Permission to use Bash has been denied because Claude Code is running in don't ask mode."
	byNobody    = "This command requires approval"
	byHook      = "PreToolUse:Write hook error: [guard]: no"
	byAbsence   = "<tool_use_error>Error: No such tool available: X.</tool_use_error>"
	byAutoMode  = "Permission for this action was denied by the Claude Code auto mode classifier. Reason: Risky."
	byThePerson = "The user doesn't want to proceed with this tool use."
	dontAsk     = `"permission_mode":"dontAsk"`
)

func refused(host string) string {
	return "\n<sandbox_violations>\ndeny network-outbound " + host + ":443 (user denied)\n</sandbox_violations>"
}

func TestHookExplainsWhatHappened(t *testing.T) {
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	for _, c := range []struct {
		call, result, more, entrypoint string
		person, model                  string // A part of each text; if empty, there is none.
	}{
		{call: "aws s3 ls", result: byRule, person: "`aws s3 ls` was refused by ~/.claude/settings.json:2. The deny rule"},
		{call: "aws s3 ls", result: byRule, person: "the allow rule Bash(aws s3 ls) cannot override it.\nFix: "},
		{call: "Read(/h/p/sub/key.txt)", result: byPathRule, person: "`Read(sub/key.txt)` was refused by ~/.claude/"},
		{call: "WebSearch", result: byAbsence, person: "was refused by ~/.claude/settings.json:2"},
		{call: "Write(b.txt)", result: byHook, person: "hook at ~/.claude/settings.json:4 sees this call: guard"},
		{call: "cargo test", result: byMode, more: dontAsk, person: "\nFix: "},
		{call: "npm ci", result: byMode, more: dontAsk, person: "Repair .claude/settings.local.json"},
		{call: "git push", result: byNobody, entrypoint: "sdk-cli", person: "refused by ~/.claude/settings.json:3"},
		{call: "cargo test", result: byAutoMode, more: `"permission_mode":"auto"`, person: "\nFix: "},
		{call: "cargo test", result: byMode, more: `"agent_id":"1","agent_type":"careful"`, person: "dontAsk mode"},
		{call: "aws s3 ls", result: byRule, more: `"agent_id":"1","agent_type":"from-a-flag"`, person: "Bash(aws *)"},
		{call: "cat key.txt", result: byRule, more: `"cwd":"/h/p/sub"`, person: "Read(//h/p/sub/key.txt)"},
		{call: "make", result: "Exit code 2\ncp: cannot create 'dist/a': Read-only file system",
			person: "blocked by .claude/"},
		{call: "npm test", result: "Exit code 1\n1 failing" + refused("registry.npmjs.org"),
			person: "`npm test` ran, and a connection on the side was refused."},
		{call: "npm run a", result: refused("registry.npmjs.org"), person: "Fix: Set env.npm_config_update_notifier"},
		{call: "npm test", result: "Exit code 1\n403 from registry.npmjs.org" + refused("registry.npmjs.org"),
			person: "Fix: Add registry.npmjs.org"},
		{call: "curl -s example.com:443 && ls", result: refused("example.com"), person: "was blocked"},
		{call: "make", result: "Exit code 2" + refused("example.com"), person: "cannot tell whether the command needs"},
		{call: "make | tail", result: refused("example.com"), person: "cannot tell whether the command needs"},
		{call: "aws deploy --token " + token, result: byRule, person: "[masked]"},
		{call: "aws \x1b[2J", result: byRule, person: `aws \x1b[2J`},

		{call: "cd sub && git add -u", result: byMode, more: dontAsk, person: "refused", model: "`cd sub`, then as a"},
		{call: "cd sub && git add -u", result: byAutoMode, more: `"permission_mode":"auto"`, person: "refused"},
		{call: "cd sub && git push", result: byMode, more: dontAsk, person: "The ask rule"},

		// It ran, the person said no, or gatewalk knows no more than the client has shown.
		{call: "ls", result: "a.txt"},
		{call: "make", result: "done" + refused("example.com")},
		{call: "cat a.txt", result: byRule},
		{call: "cargo test", result: byNobody, entrypoint: "claude-vscode"},
		{call: "make", result: "Exit code 2\ncat: b.txt: No such file or directory"},
		{call: "git push", result: byThePerson},
		{call: "cargo test", result: byRule},
		{call: "Edit(a.txt)", result: byHook},
		{call: `{"tool_name":"Imagined","tool_input":{}}`, result: byAbsence},
		{call: "aws s3 ls", result: byRule, more: `"permission_mode":"another"`},
		{call: "aws s3 ls", result: byRule, more: `"hook_event_name":"PreToolUse"`},
	} {
		text := batchOf(c.more, c.call, c.result)
		out := hookOutput(t, c.entrypoint, text)
		for got, want := range map[*string]string{&out.ForPerson: c.person, &out.ForModel.Text: c.model} {
			if !strings.Contains(*got, want) || want == "" && *got != "" || strings.Contains(*got, token[:12]) {
				t.Errorf("%s\n got %q\nwant %q", text, *got, want)
			}
		}
	}
}

func TestHookTellsOfOneCallInABatch(t *testing.T) {
	out := hookOutput(t, "cli", batchOf("", "ls", "a.txt", "cargo test", byRule, "aws sts", byRule, "aws ec2", byRule))
	if !strings.Contains(out.ForPerson, "`aws sts` was refused") || !strings.Contains(out.ForPerson, "the rest of this") {
		t.Error(out.ForPerson)
	}
}

func TestHookSurvivesPanicsAndDelays(t *testing.T) {
	late, early := make(chan string), func() { t.Error("it gave up early") }
	got := within(time.Hour, func() string { panic("a bug") }, early) +
		within(time.Millisecond, func() string { return <-late }, func() { late <- "late" }) +
		within(time.Hour, func() string { return "done" }, early)
	if got != "done" {
		t.Errorf("got %q", got)
	}
}

func FuzzHook(f *testing.F) {
	for _, seed := range []string{
		batchOf(`"cwd":"/h/p/sub",`+dontAsk, "cd .. && git add \x1b -u; aws x", byRule, "cd sub && git add -u", byMode),
		batchOf(`"agent_id":"1","agent_type":"careful","model":"m"`, "Write(../\n)", byHook, "Skill(a)", byPathRule),
		batchOf(`"cwd":7`, "make", "touch: '/h/x': Read-only file system", "WebSearch", byAbsence),
		batchOf(`"cwd":"h/p/sub",`+dontAsk, "cd sub && git add -u", byMode),
		`{"hook_event_name":"PostToolBatch","tool_calls":[1,{"tool_input":[],"tool_response":[{"text":"Auto mode x"}]}]}`,
		`[]`, `{"tool_calls":`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		out := hookOutput(t, "cli", text)
		if strings.ContainsFunc(strings.Replace(out.ForPerson, "\n", "", 1)+out.ForModel.Text, safe.IsHazard) {
			t.Errorf("more than two lines, or not escaped: %+q", out)
		}
		if out.ForModel.Text != "" && strings.Contains(out.ForPerson, "was refused by ~/.claude/settings.json") {
			t.Errorf("a way round a rule: %+q", out)
		}
	})
}
