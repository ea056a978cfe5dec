// Package speed times whole processes, as users run them. See docs/performance.md.
package speed

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gatewalk/rules"
)

var peer = flag.String("peer", "", "build/security.js of npm's context-mode, to time beside check")

const (
	builtName  = "program"
	call       = "git status && npm run build -- --watch | tail -5"
	peerScript = `const { readBashPolicies, evaluateCommand } = await import(process.argv[2]);
console.log(evaluateCommand(process.argv[3], readBashPolicies(process.cwd())).decision);`
)

// build compiles a package as a release does.
func build(b *testing.B, pkg string) string {
	program := filepath.Join(b.TempDir(), builtName)
	c := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, pkg)
	c.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := c.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return program
}

type contestant struct {
	name    string
	command func() *exec.Cmd
}

func (m machine) contestant(name string, args ...string) contestant {
	return contestant{name, func() *exec.Cmd { return m.command(args...) }}
}

// install copies a program that was built here, and returns any other as it is.
func install(b *testing.B, program string) string {
	if filepath.Base(program) != builtName {
		return program
	}
	content, err := os.ReadFile(program)
	name := filepath.Join(b.TempDir(), builtName)
	if err = errors.Join(err, os.WriteFile(name, content, 0o755)); err != nil {
		b.Fatal(err)
	}
	return name
}

// race runs the contestants in turn, so that all meet the same noise, and reports each one's median.
// The order changes each round, because a program is slower after a large one. Each has a copy of its
// own, so that none warms the caches for another, and now and then a new one, because where its pages
// lie in memory changes a time by up to a tenth.
func race(b *testing.B, contestants ...contestant) {
	times := make([][]time.Duration, len(contestants))
	order, installed := rand.New(rand.NewPCG(1, 0)), make([]string, len(contestants))
	for b.Loop() {
		for _, i := range order.Perm(len(contestants)) {
			c := contestants[i]
			command := c.command()
			if len(times[i])%50 == 0 {
				installed[i] = install(b, command.Path)
			}
			command.Path = installed[i]
			start := time.Now()
			err := command.Run()
			times[i] = append(times[i], time.Since(start))
			if code := command.ProcessState.ExitCode(); code < 0 || code == 2 { // The other codes are verdicts.
				b.Fatalf("%s: %v", c.name, err)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, c := range contestants {
		slices.Sort(times[i])
		b.ReportMetric(times[i][len(times[i])/2].Seconds()*1000, c.name+"-ms")
	}
}

func BenchmarkCheck(b *testing.B) {
	gatewalk := build(b, "gatewalk")
	plain, large, extended := newMachine(b, 300), newMachine(b, 300), newMachine(b, 300)
	large.state(5 << 20)
	extended.extensions(200, 20)
	contestants := []contestant{
		plain.contestant("baseline", build(b, "gatewalk/internal/dev/speed/baseline")),
		plain.contestant("check", gatewalk, "check", call),
		plain.contestant("json", gatewalk, "check", "--json", call),
		large.contestant("5MB", gatewalk, "check", call),
		extended.contestant("plugins", gatewalk, "check", call),
	}
	if *peer != "" {
		plain.write("peer.mjs", peerScript)
		contestants = append(contestants,
			plain.contestant("peer", "node", filepath.Join(plain.home, "peer.mjs"), *peer, call))
	}
	race(b, contestants...)
}

// BenchmarkHook times the hook and check --session inside a session, with a 5 MB ~/.claude.json, 200 skills
// and 1 GB of history present. The benchmark's own process stands in for the client.
func BenchmarkHook(b *testing.B) {
	gatewalk, m := build(b, "gatewalk"), newMachine(b, 300)
	m.state(5 << 20)
	m.extensions(200, 20)
	folder := ".claude/projects/" + rules.ProjectSlug(m.project)
	for i := range 100 { // Only the session's own is opened, so the others can be holes.
		name := fmt.Sprintf("%s/%d.jsonl", folder, i)
		m.write(name, "")
		if err := os.Truncate(filepath.Join(m.home, name), 10<<20); err != nil {
			b.Fatal(err)
		}
	}
	// The session's latest message is 10 MB back.
	m.write(folder+"/0.jsonl", `{"type":"user","timestamp":"2026-03-12T14:00:00Z","permissionMode":"dontAsk"}`+"\n"+
		strings.Repeat(`{"type":"user","text":"`+strings.Repeat("word ", 200)+`"}`+"\n", 10<<10))
	stat, err := os.ReadFile("/proc/self/stat")
	if err != nil {
		b.Skip(err)
	}
	pid := strconv.Itoa(os.Getpid())
	m.write(".claude/sessions/"+pid+".json",
		fmt.Sprintf(`{"pid":%s,"sessionId":"0","cwd":%q,"procStart":%q}`, pid, m.project, strings.Fields(string(stat))[21]))
	// Each gets its input through a pipe, the baseline too.
	fed := func(name, result string, args ...string) contestant {
		input := fmt.Sprintf(`{"hook_event_name":"PostToolBatch","permission_mode":"dontAsk","tool_calls":`+
			`[{"tool_name":"Bash","tool_input":{"command":%q},"tool_response":%q}]}`, call, result)
		return contestant{name, func() *exec.Cmd {
			c := m.command(args...)
			c.Stdin, c.Env = strings.NewReader(input), append(c.Env, "CLAUDE_PID="+pid, "CLAUDE_PROJECT_DIR="+m.project)
			return c
		}}
	}
	hooks := []contestant{
		fed("refused", "Permission to use Bash has been denied: it is running in don't ask mode.", gatewalk, "hook"),
		fed("ran", strings.Repeat("a line of output\n", 2000), gatewalk, "hook"),
		fed("failed", "Exit code 1\ncat: a.txt: No such file or directory", gatewalk, "hook"),
	}
	for _, c := range hooks {
		if answer, _ := c.command().Output(); (len(answer) > 0) != (c.name == "refused") {
			b.Fatalf("%s: the hook says %q", c.name, answer)
		}
	}
	race(b, append(hooks, fed("session", "", gatewalk, "check", "--session", call),
		fed("baseline", "", build(b, "gatewalk/internal/dev/speed/baseline")))...)
}

func BenchmarkBatch(b *testing.B) {
	const calls = 50_000
	gatewalk, m := build(b, "gatewalk"), newMachine(b, 300)
	r := rand.New(rand.NewPCG(1, 0))
	var input strings.Builder
	for i := range calls {
		tool, field, argument := "Bash", "command", command(r, 9)
		switch i % 5 {
		case 0:
			tool, field, argument = "Read", "file_path", fmt.Sprintf("%s/dir%d/main.go", m.project, r.IntN(300))
		case 1:
			argument = "cd src && " + argument + " 2>&1 | tail -20"
		case 2:
			argument = fmt.Sprintf(`grep -rn "word%d" src`, i)
		}
		fmt.Fprintf(&input, `{"tool_name":%q,"tool_input":{%q:%q}}`+"\n", tool, field, argument)
	}
	for b.Loop() {
		c := m.command(gatewalk, "check", "--batch", "--json", "--mode", "default")
		c.Stdin, c.Env = strings.NewReader(input.String()), append(c.Env, "GOMAXPROCS=1")
		if err := c.Run(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(calls*b.N)/b.Elapsed().Seconds(), "calls/s")
}

func BenchmarkGrowth(b *testing.B) {
	gatewalk := build(b, "gatewalk")
	var machines []machine
	for _, count := range []int{100, 1000, 10_000} {
		m := newMachine(b, count)
		m.commit()
		// Every project rule changes, which is the most that diff can have to do.
		if err := os.Rename(filepath.Join(m.project, ".claude/settings.local.json"),
			filepath.Join(m.project, ".claude/settings.json")); err != nil {
			b.Fatal(err)
		}
		machines = append(machines, m)
	}
	for _, name := range []string{"rules", "lint", "diff"} {
		b.Run(name, func(b *testing.B) {
			race(b, machines[0].contestant("100", gatewalk, name), machines[1].contestant("1000", gatewalk, name),
				machines[2].contestant("10000", gatewalk, name))
		})
	}
}

// BenchmarkAlike times rules that no start tells apart, and ones that repeat.
func BenchmarkAlike(b *testing.B) {
	gatewalk := build(b, "gatewalk")
	for name, shape := range map[string]string{"paths": "Read(**/*word#*)", "commands": "Bash(* word# *)",
		"repeats": "Bash(make *)"} {
		var contestants []contestant
		for _, count := range []int{300, 3000} {
			m, size := newMachine(b, 0), strconv.Itoa(count)
			m.denies(shape, count/2, count+count/2)
			m.commit()
			m.denies(shape, 0, count)
			starter := contestant{"init" + size, func() *exec.Cmd {
				_ = os.Remove(filepath.Join(m.project, ".claude/permissions.test")) // At first there is none.
				return m.command(gatewalk, "test", "--init")
			}}
			contestants = append(contestants, m.contestant("lint"+size, gatewalk, "lint"),
				m.contestant("diff"+size, gatewalk, "diff"), starter)
		}
		b.Run(name, func(b *testing.B) { race(b, contestants...) })
	}
}

func BenchmarkNewSkills(b *testing.B) {
	m := newMachine(b, 300)
	m.commit()
	for i := range 200 {
		m.write(fmt.Sprintf("project/.claude/skills/s%d/SKILL.md", i),
			fmt.Sprintf("---\ndescription: A skill\nallowed-tools: Read, Grep, Bash(git add *), Bash(tool%d *)\n---\n", i))
	}
	race(b, m.contestant("diff", build(b, "gatewalk"), "diff"))
}
