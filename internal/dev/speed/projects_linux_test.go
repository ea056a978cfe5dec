package speed

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"gatewalk/rules"
)

var keptHome = flag.String("projects-home", "", "keep the machine with many projects in this `folder`")

// manyProjects is a machine with 100 rules of the user's, and trusted projects that each have 30
// rules and two sessions of 25 calls. One call in five prompted, and one prompt in twenty was declined.
func manyProjects(b *testing.B, count int) machine {
	m := newMachine(b, 300)
	if *keptHome != "" {
		if err := os.CopyFS(*keptHome, os.DirFS(m.home)); err != nil {
			b.Fatal(err)
		}
		m.home, m.project = *keptHome, filepath.Join(*keptHome, "project")
	}
	r := rand.New(rand.NewPCG(uint64(count), 1))
	var entries []string
	for i := range count {
		name := fmt.Sprintf("src/app%d", i)
		dir := filepath.Join(m.home, name)
		for _, file := range []string{"settings.json", "settings.local.json"} {
			allowed := make([]string, 15)
			for j := range allowed {
				allowed[j] = `"Bash(` + command(r, 9) + ` *)"`
			}
			m.write(name+"/.claude/"+file, `{"permissions": {"allow": [`+strings.Join(allowed, ",\n")+`]}}`)
		}
		m.write(name+"/.git/HEAD", "ref: refs/heads/main\n")
		for session := range 2 {
			m.session(r, dir, fmt.Sprint(i, "-", session), time.Date(2026, time.March, 1, 0, r.IntN(30*24*60), 0, 0, time.UTC))
		}
		entries = append(entries,
			fmt.Sprintf(`%q:{"hasTrustDialogAccepted":true,"mcpServers":{},"exampleFiles":[%s"main.go"]}`,
				dir, strings.Repeat(`"a/file/of/the/project.go",`, 25)))
	}
	var state bytes.Buffer
	m.indent(&state, `{"projects":{`+strings.Join(entries, ",")+`}}`)
	m.write(".claude.json", state.String())
	return m
}

func (m machine) session(r *rand.Rand, dir, id string, at time.Time) {
	var text strings.Builder
	line := func(format string, args ...any) {
		at = at.Add(10 * time.Second)
		fmt.Fprintf(&text, `{"parentUuid":null,`+format, args...)
		fmt.Fprintf(&text, `,"timestamp":%q,"entrypoint":"cli","cwd":%q,"sessionId":%q,"version":%q}`+"\n",
			at.Format(time.RFC3339), dir, id, rules.ClientVersion)
	}
	line(`"type":"user","message":{"role":"user","content":"go on"},"permissionMode":"default"`)
	for call := range 25 {
		run, decision := fmt.Sprint("ls part", call), `"accept","source":"config","reasonType":"subcommandResults"`
		if roll := r.IntN(100); roll == 0 {
			run, decision = command(r, 40), `"reject","source":"user_reject"`
		} else if roll < 20 {
			run, decision = command(r, 40)+[]string{"", " --verbose", " 2>&1 | tail -20"}[r.IntN(3)],
				`"accept","source":"user_temporary"`
		}
		line(`"message":{"role":"assistant","content":[{"type":"tool_use","id":"%s-%d","name":"Bash","input":{"command":%q}}]},"type":"assistant"`, id, call, run)
		line(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"%s-%d","type":"tool_result","content":%q}]},"permissionDecision":{"decision":%s}`,
			id, call, strings.Repeat("a line of output\n", 30), decision)
	}
	name := filepath.Join(".claude/projects", rules.ProjectSlug(dir), id+".jsonl")
	m.write(name, text.String())
	if err := os.Chtimes(filepath.Join(m.home, name), at, at); err != nil {
		m.Fatal(err)
	}
}

// BenchmarkProjects reports the time and the peak memory of the questions that cover every project.
func BenchmarkProjects(b *testing.B) {
	gatewalk, m := build(b, "gatewalk"), manyProjects(b, 1000)
	for _, question := range []struct{ name, line string }{
		{"prompts", "why --all --prompts"}, {"changed", "why --all --changed"}, {"rules", "rules --projects"},
		{"lint", "lint --projects"},
	} {
		b.Run(question.name, func(b *testing.B) {
			for b.Loop() {
				c := m.command(append([]string{gatewalk}, strings.Fields(question.line)...)...)
				if out, err := c.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				b.ReportMetric((c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds(), "CPU-s")
				b.ReportMetric(float64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
			}
		})
	}
}
