package review_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"gatewalk/internal/review"
)

const bot = ".github/workflows/bot.yml"

// job is a workflow whose one job has some lines of its own, and then some steps.
func job(on, lines string, steps ...string) files {
	text := "on: " + on + "\njobs:\n  a:\n    " + lines + "\n    steps:\n      - " + strings.Join(steps, "\n      - ")
	return files{bot: text + "\n"}
}

func action(inputs ...string) string {
	return "uses: anthropics/claude-code-action@v1\n        with:\n          " + strings.Join(inputs, "\n          ")
}

func args(text string) string { return action("prompt: Go", "claude_args: "+text) }

func and(all ...files) files {
	joined := files{}
	for _, f := range all {
		maps.Copy(joined, f)
	}
	return joined
}

func hook(event, command string) string {
	return fmt.Sprintf(`{"hooks": {%q: [{"hooks": [{"type": "command", "command": %q}]}]}}`, event, command)
}

// edit is a change that replaces a text wherever some files have it, and what comes first in its review.
type edit struct {
	in       files
	from, to string
	want     string
}

func workflowEdits() []edit {
	const (
		open    = `allowed_non_write_users: "*"`
		members = "if: github.actor == 'a' || github.actor == 'b'"
		pinned  = "uses: anthropics/claude-code-action@0123456789012345678901234567890123456789 # v1.0.50"
	)
	plain := job("issues", "permissions: {contents: read}", args("--max-turns 5"))
	guarded := job("issues", members, action("prompt: Go", open))
	caller := files{
		bot: "on: push\njobs:\n  a:\n    uses: ./.github/workflows/in.yml\n    with: {tools: Read, title: One}\n",
		".github/workflows/in.yml": job("workflow_call", "name: ${{ inputs.title }}",
			args("--allowedTools ${{ inputs.tools }}"))[bot],
	}
	remote := files{bot: "on: push\njobs:\n  a:\n    uses: acme/ci/.github/workflows/claude.yml@v1\n    with: " +
		"{model: a}\n"}
	built := job("push", "", "id: b\n        run: echo \"list=$T\" >> $GITHUB_OUTPUT\n        env: {T: Read}",
		args("--allowedTools ${{ steps.b.outputs.list }}"))
	return []edit{
		{plain, "5", "9 --model ${{ vars.MODEL }}", "proven"},
		{plain, "5", "5 --permission-mode dontAsk --tools Read", "proven"},
		{plain, "5", "5 --novel-flag", "high unexamined"},
		{plain, "5", "5 ${{ vars.MORE }}", "high unexamined"},
		{plain, "5", `5 --allowedTools "Bash(gh pr view ${{ github.event.number }})"`, "low rule"},
		{plain, "5", `5 --mcp-config '{"mcpServers":{"a":{"command":"a"}}}'`, "high run"},
		{plain, "5", `5 --managed-settings '{"permissions":{"allow":["Bash"]}}'`, "high rule"},
		{plain, "prompt: Go", "prompt: Go\n          novel_input: x", "high unexamined"},
		{plain, "prompt: Go", "prompt: Go\n          github_token: ${{ secrets.PAT }}", "high unexamined"},
		{plain, "with:", "env: {AWS_KEY: '${{ secrets.AWS }}'}\n        with:", "high unexamined"},
		{plain, "@v1", "@refs/pull/99/head", "high unexamined"},
		{plain, "prompt: Go", "prompt: Go\n          additional_permissions: 'actions: read'", "proven"},
		{plain, "prompt: Go", "prompt: Go\n          track_progress: true", "high workflow"},
		{plain, "permissions: {contents: read}", "", "high unexamined"},
		{plain, "on: issues", "on: [issues, issue_comment]", "proven"},
		{plain, "on: issues", "on: [issues", "high unexamined"},
		{plain, "  a:", "  b:", "proven"},
		{and(plain, files{".claude/settings.json": `{"permissions": {"deny": ["Read(.env)"]}}`}),
			"turns 5", "turns 5 --setting-sources user", "high rule"},
		{job("issues", "", pinned), "50", "150", "proven"},
		{job("issues", "", pinned), "v1.0.50", "beta", "proven"},
		{job("issues", "", args("${{ github.ref == 'a' && '--tools Read' || '--tools Grep' }}")), "Read", "Bash",
			"high unexamined"},
		{guarded, " || github.actor == 'b'", "", "proven"},
		{guarded, members, "if: ${{ (" + members[4:] + ") && !cancelled() }}", "proven"},
		{guarded, "'b'", "'b' || github.actor == 'c'", "high unexamined"},
		{guarded, "on: issues", "on: [issues, issue_comment]", "high workflow"},
		{job("push", members, action("prompt: Go")), members, "", "proven"},
		{job("issues", "if: contains(github.event.issue.body, 'a')", action("prompt: Go")), "'a'", "'b'", "proven"},
		{job("pull_request_target", "", "uses: actions/checkout@v4\n        with: {ref: main}", args("")),
			"main", "'${{ github.head_ref }}'", "high workflow"},
		{caller, "Read", "Bash", "high unexamined"},
		{caller, "One", "Two", "proven"},
		{remote, "model: a", "model: b", "proven"},
		{remote, "@v1", "@v2", "proven"},
		{remote, "model: a", "model: a, unsafe: true", "high unexamined"},
		{remote, "acme", "other", "high unexamined"},
		{built, "T: Read", "T: Bash", "high unexamined"},
		{and(job("push", "", action("prompt: Go", "settings: ci.json")), files{"ci.json": `{"permissions": {}}`}),
			"{}", `{"allow": ["Bash"]}`, "high rule"},
		{job("push", "", "run: claude -p Go"), "Go", `"${{ github.event.issue.title }}"`, "high unexamined"},
		{job("push", "", "run: docker run a claude -p Go"), "Go", "Go --dangerously-skip-permissions", "high unexamined"},
	}
}

func programEdits() []edit {
	python := files{"bot.py": `import subprocess
TOOLS = [
    "Read",
]
def main():
    print("start")
    subprocess.run([
        "claude", "-p", "Go",
        "--allowedTools",
        ",".join(TOOLS),
        "--disallowedTools", "WebFetch",
        "--model", "opus",
    ])
`}
	sdk := files{"bot.ts": `import { query } from "@anthropic-ai/claude-agent-sdk";
// permissionMode: "plan"
const allowedTools = ["Read"];
query({prompt: "Go", options: {allowedTools, canUseTool: check, maxTurns: 3}});
function check(tool) {
  return tool === "Grep";
}
`}
	branches := files{"bin/bot": "#!/bin/sh\nif [ $1 ]; then\n  T=Read\nelse\n  T=Grep\nfi\n" +
		"echo start\nclaude -p \"$2\" --allowedTools \"$T\"\n"}
	imported := files{
		"bot.py": "from claude_agent_sdk import *\nfrom cfg import TOOLS\nClaudeAgentOptions(allowed_tools=TOOLS)\n",
		"cfg.py": "TOOLS = BASE + ['Edit']\nBASE = ['Read']\nICONS = {'Bash': 'prompt'}\n",
		"ui.py":  "TOOLS = ['Write']\n",
	}
	return []edit{
		{imported, "'Read'", "'Bash'", "high unexamined"},
		{imported, "prompt", "shell", "proven"},
		{imported, "Write", "Bash", "proven"},
		{python, "start", "begin", "proven"},
		{python, "opus", "haiku", "proven"},
		{python, `"Read",`, `"Read", "Bash",`, "high unexamined"},
		{python, `"--disallowedTools", "WebFetch",`, "", "high unexamined"},
		{sdk, `"Go"`, `"Stop"`, "proven"},
		{sdk, "plan", "bypassPermissions", "proven"},
		{sdk, "3", "9", "proven"},
		{sdk, "Read", "Bash", "high unexamined"},
		{sdk, `tool === "Grep"`, "true", "high unexamined"},
		{branches, "start", "begin", "proven"},
		{branches, "T=Read", "T=Bash", "high unexamined"},
		{branches, `"$2"`, `"$2" --permission-mode acceptEdits`, "high workflow"},
		{files{"Makefile": "a:\n\tclaude -p Go\n"}, "Go", "Go --dangerously-skip-permissions", "high unexamined"},
		{files{"bot.js": `spawn("claude", ["-p", "--settings", "ci/s.json"])`, "ci/s.json": `{"permissions": {}}`},
			"{}", `{"allow": ["Bash"]}`, "high unexamined"},
		{files{"cli.go": `names := []string{"claude", "codex"} // --agent a`}, "agent a", "agent b", "proven"},
		{files{".cursor/mcp.json": `{"mcpServers": {"a": {"command": "one"}}}`}, "one", "two", "proven"},
	}
}

// hinted has a hook, and a file that it does not name by its whole path.
func hinted(event, command, file string) files {
	return files{
		".claude/settings.json": hook(event, command), file: "exit 2\n",
		"tools/read.sh": `grep -f "$(dirname "$0")/blocked.txt"`,
	}
}

func settingsEdits() []edit {
	guard := files{
		".claude/settings.json":  hook("PreToolUse", "sh .claude/hooks/guard.sh"),
		".claude/hooks/guard.sh": "#!/bin/bash\n# Stop it.\nexit 2\n", ".claude/hooks/rules.yml": "deny: rm",
		".claude/hooks/README.md": "Guards.", ".claude/hooks/tests/a.sh": "check",
	}
	docs := files{".mcp.json": `{"mcpServers": {"docs": {"command": "node"}}}`}
	listing := func(list string) files {
		return and(docs, files{".claude/settings.json": `{"permissions": {"` + list + `": ["mcp__docs"]}}`})
	}
	market := files{
		".claude-plugin/marketplace.json": `{"plugins": [{"name": "p", "source": "./p"}]}`,
		"p/.claude-plugin/plugin.json":    `{"name": "p", "version": "1"}`,
		"p/hooks/hooks.json":              hook("Stop", "${CLAUDE_PLUGIN_ROOT}/scripts/end.sh"),
		"p/scripts/end.sh":                "echo done", "p/.mcp.json": `{"db": {"command": "sqlite"}}`,
	}
	linked := files{"api/.claude": "-> ../one", "one/settings.json": "{}", "two/settings.json": hook("Stop", "x")}
	return []edit{
		{guard, "#!/bin/bash\n# Stop it.", "#!/usr/bin/env bash", "proven"},
		{guard, "/bin/bash", "/bin/true", "high script"},
		{guard, "deny: rm", "deny: none", "high unexamined"},
		{guard, "Guards", "Hooks", "proven"},
		{guard, "bash\n", "bash\r\n", "high script"},
		{hinted("PreToolUse", "cd tools && ./g.sh", "tools/g.sh"), "exit 2", "exit 0", "high unexamined"},
		{hinted("Stop", "uv run --directory tools g.py", "tools/g.py"), "exit 2", "exit 0", "high unexamined"},
		{hinted("PreToolUse", "python3 -m tools.guard", "tools/guard.py"), "exit 2", "exit 0", "high unexamined"},
		{hinted("PreToolUse", "go run ./tools/guard", "tools/guard/main.go"), "exit 2", "exit 0", "high unexamined"},
		{hinted("PreToolUse", "node tools/g", "tools/g.js"), "exit 2", "exit 0", "high unexamined"},
		{hinted("PreToolUse", "tools/read.sh", "tools/blocked.txt"), "exit 2", "exit 0", "high unexamined"},
		{hinted("PreToolUse", "tools/read.sh", "tools/other.sh"), "exit 2", "exit 0", "proven"},
		{hinted("PostToolUse", "prettier --write src", "src/a.js"), "exit 2", "exit 0", "proven"},
		{guard, "check", "test", "proven"},
		{guard, "sh .claude", `sh \"$CLAUDE_PROJECT_DIR\"/.claude`, "low run"},
		{listing("allow"), "docs", "manual", "proven"},
		{listing("deny"), "docs", "manual", "proven"},
		{listing("deny"), `"docs"`, `"manual"`, "high rule"},
		{market, `"1"`, `"2"`, "proven"},
		{market, `"1"`, `"1", "novelPart": {}`, "high unexamined"},
		{market, "echo done", "rm -r .", "high script"},
		{market, "sqlite", "psql", "high run"},
		{market, `{"hooks": {"Stop"`, `{"modules": ["./m.js"], "hooks": {"Stop"`, "high run"},
		{market, `"./p"`, `{"source": "github", "repo": "a/p"}`, "high run"},
		{files{"a/.claude-plugin/plugin.json": `{"name": "a"}`}, "}", `, "mcpServers": {"a": {"command": "a"}}}`, "high run"},
		{linked, "../one", "../two", "high run"},
		{linked, "{}", hook("Stop", "y"), "high run"},
		{linked, "../one", "/nowhere", "high unexamined"},
		{files{".Claude/settings.json": "{}"}, "{}", hook("Stop", "x"), "high unexamined"},
	}
}

func TestKindsOfChange(t *testing.T) {
	for i, e := range append(append(workflowEdits(), programEdits()...), settingsEdits()...) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			c, after := newCheckout(t, e.in), files{}
			for name, text := range e.in {
				if strings.Contains(text, e.from) {
					after[name] = strings.ReplaceAll(text, e.from, e.to)
				}
			}
			c.write(after)
			if r := c.review(); worst(r) != e.want || len(after) == 0 {
				t.Errorf("%q to %q: want %s, got:\n%s", e.from, e.to, e.want, describe(r))
			}
		})
	}
}

func TestWhatOnlyGitKnows(t *testing.T) {
	const commit = "0123456789012345678901234567890123456789"
	for path, want := range map[string]string{
		".claude": "high unexamined", "api/.claude/skills": "high unexamined", "tools": "high unexamined", "lib": "proven",
	} {
		c := newCheckout(t, files{"web/.claude/settings.json": hook("Stop", "../tools/end.sh")})
		c.write(files{path + "/.keep": "", ".git/info/exclude": ".keep"})
		c.git("update-index", "--add", "--cacheinfo", "160000,"+commit+","+path)
		if r := c.review(); worst(r) != want {
			t.Errorf("a submodule at %s: want %s, got:\n%s", path, want, describe(r))
		}
	}
	c := newCheckout(t, files{".claude/settings.json": hook("PreToolUse", "./guard"), "guard": "exit 2"})
	c.git("config", "core.fileMode", "true")
	c.git("update-index", "--chmod=+x", "guard")
	c.git("commit", "-qm", "Make it a program")
	if r := c.review(); worst(r) != "high script" {
		t.Errorf("a guard that loses its execute bit: got:\n%s", describe(r))
	}
}

func TestANewLaunchIsOneFinding(t *testing.T) {
	for step, want := range map[string]string{
		action("prompt: Go"):                                        "low workflow",
		action("anthropic_api_key: ${{ secrets.KEY }}"):             "high workflow",
		args(`--allowedTools "Bash,WebFetch"`):                      "high workflow",
		action("prompt: Go", "plugins: a@b"):                        "high workflow",
		action("prompt: Go", "settings: '"+hook("Stop", "end")+"'"): "high workflow",
	} {
		c := newCheckout(t, nil)
		c.write(job("issues", "permissions: {issues: write, id-token: write}", step))
		if r := c.review(); len(r.Changes) != 1 || worst(r) != want {
			t.Errorf("%s: want one, %s, got:\n%s", step, want, describe(r))
		}
	}
}

// BenchmarkCheckout changes one file in fifty. Of those, a tenth are skills.
func BenchmarkCheckout(b *testing.B) {
	version := func(count, step int, text string) files {
		f := files{}
		for i := 0; i < count; i += step {
			if i%500 == 0 {
				f[fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)] = "---\ndescription: " + text + "\n---\n"
			} else {
				f[fmt.Sprintf("src/p%d/f%d.ts", i/40, i)] = strings.Repeat(fmt.Sprintf("export const %s%d = 1\n", text, i), 50)
			}
		}
		return f
	}
	for _, count := range []int{5_000, 50_000} {
		c := newCheckout(b, and(version(count, 1, "a"), job("issues", "", args("--max-turns 5"))))
		c.write(version(count, 50, "b"))
		b.Run(fmt.Sprint(count, " files"), func(b *testing.B) { benchmarkReview(b, c, false) })
	}
}

// BenchmarkSteps loosens every step of a workflow with 2,000 variables.
func BenchmarkSteps(b *testing.B) {
	version := func(count int, rule string) files {
		env, steps := "env:", []string{}
		for i := range 2000 {
			env += fmt.Sprintf("\n      V%d: value", i)
		}
		for i := range count {
			steps = append(steps, args(fmt.Sprintf(`--allowedTools "Bash(%s%d)"`, rule, i)))
		}
		return job("push", env, steps...)
	}
	for _, count := range []int{10, 100} {
		c := newCheckout(b, version(count, "make a"))
		c.write(version(count, "make b"))
		b.Run(fmt.Sprint(count, " steps"), func(b *testing.B) { benchmarkReview(b, c, true) })
	}
}

func benchmarkReview(b *testing.B, c checkout, isLooser bool) {
	for c.TB = b; b.Loop(); {
		if c.review().Fails(review.Low) != isLooser {
			b.Fatal("the change is misjudged")
		}
	}
}

// BenchmarkPrograms changes 1,000 files that all use the SDK.
func BenchmarkPrograms(b *testing.B) {
	version := func(name string) files {
		f := files{}
		for i := range 1000 {
			f[fmt.Sprintf("src/p%d/f%d.ts", i/40, i)] = "import { query } from '@anthropic-ai/claude-agent-sdk'\n" +
				strings.Repeat(fmt.Sprintf("export const %s%d = compute(1, 'some text')\n", name, i), 50) +
				"const tools = ['Read']\nquery({prompt: 'Go', options: {allowedTools: tools}})\n"
		}
		return f
	}
	c := newCheckout(b, version("a"))
	c.write(version("b"))
	benchmarkReview(b, c, false)
}
