//go:build unix

package speed

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"gatewalk/rules"
)

// record writes a project's transcripts. The newest call was refused a moment ago.
func (m machine) record(sessions, callsEach int) {
	r, at := rand.New(rand.NewPCG(2, 0)), time.Now().Add(-time.Duration(sessions*callsEach)*time.Second)
	for session := range sessions {
		var log strings.Builder
		for i := range callsEach {
			decision := `"decision":"accept","source":"config"`
			if i == callsEach-1 {
				decision = `"decision":"reject","source":"user_reject"`
			}
			at = at.Add(time.Second)
			fmt.Fprintf(&log, `{"type":"assistant","cwd":%q,"permissionMode":"default","timestamp":%q,`+
				`"message":{"content":[{"type":"tool_use","id":"%d-%d","name":"Bash","input":{"command":%q}}]}}`+"\n"+
				`{"type":"user","message":{"content":[{"tool_use_id":"%[3]d-%[4]d","content":%[6]q}]},"permissionDecision":{%s}}`+
				"\n",
				m.project, at.Format(time.RFC3339), session, i, command(r, 50), strings.Repeat("output ", 150), decision)
		}
		m.write(fmt.Sprintf(".claude/projects/%s/%d.jsonl", rules.ProjectSlug(m.project), session), log.String())
	}
}

// BenchmarkOnTerminal times check where its output is painted, and libraries may ask about the terminal.
func BenchmarkOnTerminal(b *testing.B) {
	gatewalk, m := build(b, "gatewalk"), newMachine(b, 300)
	screen, terminal, err := pty.Open()
	if err != nil {
		b.Fatal(err)
	}
	defer screen.Close()
	defer terminal.Close()
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	race(b, m.contestant("piped", gatewalk, "check", call), contestant{"terminal", func() *exec.Cmd {
		c := m.command(gatewalk, "check", call)
		c.Stdout, c.Env = terminal, append(c.Env, "TERM=tmux-256color", "TMUX=none")
		return c
	}})
}

// BenchmarkFirstFrame starts the explorer on a terminal, with 30,000 recorded calls. It reports the
// median time to its first frame, and to the frame that shows the latest refusal.
func BenchmarkFirstFrame(b *testing.B) {
	gatewalk, m := build(b, "gatewalk"), newMachine(b, 300)
	m.record(100, 300)
	signs := []struct {
		name, text string
		times      []time.Duration
	}{{name: "frame", text: "Explore"}, {name: "refusal", text: "declined"}}
	for b.Loop() {
		c := m.command(gatewalk)
		c.Env = append(c.Env, "TERM=xterm-256color")
		start := time.Now()
		terminal, err := pty.StartWithSize(c, &pty.Winsize{Cols: 100, Rows: 30})
		if err != nil {
			b.Fatal(err)
		}
		giveUp := time.AfterFunc(time.Minute, func() { _ = c.Process.Kill() })
		var seen []byte
		for i := range signs {
			for chunk := make([]byte, 8<<10); !bytes.Contains(seen, []byte(signs[i].text)); {
				n, err := terminal.Read(chunk)
				if err != nil {
					b.Fatalf("%v, after %q", err, seen)
				}
				seen = append(seen, chunk[:n]...)
			}
			signs[i].times = append(signs[i].times, time.Since(start))
		}
		giveUp.Reset(0)
		_ = c.Wait() // It was killed.
		terminal.Close()
	}
	b.ReportMetric(0, "ns/op")
	for _, sign := range signs {
		slices.Sort(sign.times)
		b.ReportMetric(sign.times[len(sign.times)/2].Seconds()*1000, sign.name+"-ms")
	}
}
