package advice_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/settings"
)

const (
	home    = "/home/user"
	project = home + "/project"

	userFile    = home + "/.claude/settings.json"
	projectFile = project + "/.claude/settings.json"
	localFile   = project + "/.claude/settings.local.json"
	managedFile = "/etc/claude-code/managed-settings.json"
)

// machine is a set-up that can be changed and read again.
type machine struct {
	files     map[string]string
	args      []string
	untrusted bool
}

// permissions writes a settings file from lines such as "deny Bash(rm *)".
func permissions(lines ...string) string {
	lists := map[string][]string{}
	for _, line := range lines {
		behavior, text, _ := strings.Cut(line, " ")
		lists[behavior] = append(lists[behavior], text)
	}
	text, _ := json.MarshalIndent(map[string]map[string][]string{"permissions": lists}, "", "  ")
	return string(text) + "\n"
}

func inProject(lines ...string) machine {
	return machine{files: map[string]string{projectFile: permissions(lines...)}}
}

func (m machine) String() string {
	return strings.Join(strings.Fields(fmt.Sprint(m.args, " untrusted=", m.untrusted, " ", m.files)), " ")
}

func (m machine) with(file, content string) machine {
	m.files = maps.Clone(m.files)
	m.files[file] = content
	return m
}

func (m machine) started(args ...string) machine {
	m.args = args
	return m
}

func (m machine) load(t testing.TB) *rules.Policy {
	t.Helper()
	files := map[string]string{
		project + "/.git/": "", project + "/src/": "", "/srv/data/": "",
		home + "/.claude.json": `{"mcpServers": {"github": {"command": "x"}, "plugin_ops_db": {"command": "x"}}}`,
	}
	maps.Copy(files, m.files)
	launch, err := settings.ParseLaunch(m.args)
	if err != nil {
		t.Fatal(err)
	}
	p, err := settings.Load(settings.InMemory(files, project, map[string]string{"HOME": home}),
		settings.Query{Launch: launch, Trust: new(!m.untrusted), Question: rules.Question{DefaultMode: rules.Manual}})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func decide(t testing.TB, p *rules.Policy, text string) *gates.Decision {
	t.Helper()
	call, err := rules.ParseCall(text)
	if err != nil {
		t.Fatal(err)
	}
	return new(gates.Decide(p, call))
}

func firstRule(p *rules.Policy) *rules.Rule { return p.Rules()[0] }
