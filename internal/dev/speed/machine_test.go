package speed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// machine is a home folder with a project in it.
type machine struct {
	*testing.B
	home, project string
}

var (
	programs = strings.Fields("git npm pnpm cargo go make docker kubectl gh pytest terraform aws")
	verbs    = strings.Fields("run test build push apply get list show check deploy fmt sync")
)

func command(r *rand.Rand, variety int) string {
	return fmt.Sprintf("%s %s task%d", programs[r.IntN(len(programs))], verbs[r.IntN(len(verbs))], r.IntN(variety))
}

// newMachine spreads rules over user, project and local settings. Four in five are for Bash.
func newMachine(b *testing.B, count int) machine {
	m := machine{B: b, home: b.TempDir()}
	m.project = filepath.Join(m.home, "project")
	r := rand.New(rand.NewPCG(uint64(count), 0))
	for _, file := range []string{".claude/settings.json", "project/.claude/settings.json",
		"project/.claude/settings.local.json"} {
		lists := map[string][]string{}
		for i := range count / 3 {
			rule := "Bash(" + command(r, count/100+1) + []string{" *)", ":*)", ")", " * --force)"}[r.IntN(4)]
			if i%5 == 0 {
				rule = fmt.Sprintf([]string{"Read(dir%d/**)", "Edit(src/part%d/*.go)",
					"WebFetch(domain:host%d.example)"}[r.IntN(3)], r.IntN(count))
			}
			list := []string{"allow", "allow", "allow", "allow", "ask", "deny"}[r.IntN(6)]
			lists[list] = append(lists[list], rule)
		}
		text, err := json.MarshalIndent(map[string]map[string][]string{"permissions": lists}, "", "  ")
		if err != nil {
			b.Fatal(err)
		}
		m.write(file, string(text))
	}
	m.state(0)
	m.write("project/.git/HEAD", "ref: refs/heads/main\n")
	return m
}

// state writes a ~/.claude.json of about the given size, with this project's entry last.
func (m machine) state(size int) {
	const entry = `{"display":"fix the \"3\" failing tests in {src} and say why","pastedContents":{}}`
	other := `{"hasTrustDialogAccepted":true,"history":[` + strings.Repeat(entry+",", 39) + entry + `]}`
	compact := []byte(`{"numStartups":412,"projects":{`)
	var text bytes.Buffer
	m.indent(&text, `{"a":{"b":`+other+`}}`)
	for i := range size / text.Len() {
		compact = fmt.Appendf(compact, `"/src/other%d":%s,`, i, other)
	}
	text.Reset()
	m.indent(&text, fmt.Sprintf(`%s%q:{"hasTrustDialogAccepted":true}}}`, compact, m.project))
	m.write(".claude.json", text.String())
}

// indent lays JSON out as the client does.
func (m machine) indent(out *bytes.Buffer, text string) {
	if err := json.Indent(out, []byte(text), "", "  "); err != nil {
		m.Fatal(err)
	}
}

// extensions installs skills, and plugins that each have a hook, an MCP server and a skill.
func (m machine) extensions(skills, plugins int) {
	const skill = "---\ndescription: A skill\nallowed-tools: Bash(make *)\n---\nSome words.\n"
	for i := range skills {
		m.write(fmt.Sprintf(".claude/skills/s%d/SKILL.md", i), skill)
	}
	var enabled, installed []string
	for i := range plugins {
		dir := fmt.Sprintf(".claude/plugins/cache/market/p%d/1.0.0", i)
		m.write(dir+"/.claude-plugin/plugin.json", fmt.Sprintf(`{"name":"p%d"}`, i))
		m.write(dir+"/hooks/hooks.json",
			`{"hooks":{"PreToolUse":[{"matcher":"Write","hooks":[{"type":"command","command":"true"}]}]}}`)
		m.write(dir+"/.mcp.json", `{"mcpServers":{"s":{"command":"true"}}}`)
		m.write(dir+"/skills/s/SKILL.md", skill)
		enabled = append(enabled, fmt.Sprintf(`"p%d@market":true`, i))
		installed = append(installed,
			fmt.Sprintf(`"p%d@market":[{"scope":"user","version":"1.0.0","installPath":%q}]`, i, filepath.Join(m.home, dir)))
	}
	m.write(".claude/plugins/known_marketplaces.json", `{"market":{"installLocation":"/market"}}`)
	m.write(".claude/plugins/installed_plugins.json", `{"version":2,"plugins":{`+strings.Join(installed, ",")+`}}`)
	user, err := os.ReadFile(filepath.Join(m.home, ".claude/settings.json"))
	if err != nil {
		m.Fatal(err)
	}
	m.write(".claude/settings.json", `{"enabledPlugins":{`+strings.Join(enabled, ",")+`},`+string(user[1:]))
}

// commit makes the project a repository that holds its shared settings.
func (m machine) commit() {
	for _, line := range []string{"init -q", "add .claude/settings.json",
		"-c user.name=u -c user.email=u@example.com commit -qm start"} {
		if out, err := m.command(strings.Fields("git " + line)...).CombinedOutput(); err != nil {
			m.Fatalf("%v: %s", err, out)
		}
	}
}

// denies replaces the project's shared settings with deny rules of one shape, in which # is a number.
func (m machine) denies(shape string, from, to int) {
	var texts []string
	for i := from; i < to; i++ {
		texts = append(texts, strconv.Quote(strings.ReplaceAll(shape, "#", strconv.Itoa(i))))
	}
	m.write("project/.claude/settings.json", `{"permissions": {"deny": [`+strings.Join(texts, ",\n")+"]}}")
}

func (m machine) write(name, text string) {
	file := filepath.Join(m.home, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		m.Fatal(err)
	}
}

// command prepares a program to run in the project, with its output discarded.
func (m machine) command(args ...string) *exec.Cmd {
	c := exec.Command(args[0], args[1:]...)
	c.Dir, c.Env = m.project, []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH")}
	return c
}
