package scenario

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"gatewalk/rules"
)

// Stubs is the folder of the only hooks and MCP servers that run while a scenario is recorded.
const Stubs = "/opt/oracle"

// APIKey is the placeholder that the client is told to accept.
const APIKey = "not-a-key"

var settingsFiles = map[rules.Scope]string{
	rules.User:    Home + "/.claude/settings.json",
	rules.Project: Project + "/.claude/settings.json",
	rules.Local:   Project + "/.claude/settings.local.json",
	rules.Managed: "/etc/claude-code/managed-settings.json",
}

// encodings are the names that a scenario's Encoding may have.
var encodings = map[string]encoding.Encoding{
	"":          encoding.Nop,
	"utf-8":     encoding.Nop,
	"utf-8-sig": unicode.UTF8BOM,
	"utf-16":    unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"utf-16-le": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"utf-16-be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"latin-1":   charmap.ISO8859_1,
	"cp1252":    charmap.Windows1252,
}

// layout writes a scenario below a root, and keeps the first error.
type layout struct {
	Scenario
	root string
	err  error
}

// Lay writes the scenario's machine into the folder root, which stands for /.
func (s Scenario) Lay(root string) error {
	l := &layout{Scenario: s, root: root}
	folders := []string{Project, "/tmp", "/srv", "/etc"}
	if s.Windows != nil {
		folders = []string{".", "/c/Windows", "/c/Users/user/AppData/Local/Temp"}
	}
	for _, dir := range folders {
		l.write(dir+"/", "")
	}
	if slices.Contains(s.Windows, "bash") {
		l.write("/c/Program Files/Git/bin/bash.exe", "")
	}
	codec, known := encodings[s.Encoding]
	if !known {
		return fmt.Errorf("%s: unknown encoding %q", s.Name, s.Encoding)
	}
	for scope, content := range s.Settings {
		text, err := codec.NewEncoder().String(content.Text())
		l.note(err)
		l.write(s.onMachine(settingsFiles[scope]), text)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		l.write(name, s.Files[name].Text())
	}
	for link, target := range s.Symlinks {
		l.note(os.MkdirAll(filepath.Dir(l.path(link)), 0o755))
		l.note(os.Symlink(target, l.path(link)))
	}
	if s.Git == nil || *s.Git {
		l.repository()
	}
	if _, err := os.Lstat(l.path(s.Dir())); err != nil {
		l.write(s.Dir()+"/", "")
	}
	config := cmp.Or(rules.POSIX(s.Env["CLAUDE_CONFIG_DIR"]), s.onMachine(Home))
	// The system would follow a link out of the root.
	l.write(cmp.Or(s.Symlinks[config], config)+"/.claude.json", s.state())
	return l.err
}

// NeedsGit reports whether laying the scenario out runs git.
func (s Scenario) NeedsGit() bool { return s.Tracked != nil || s.Worktree != "" }

func (l *layout) note(err error) { l.err = cmp.Or(l.err, err) }

func (l *layout) path(name string) string { return filepath.Join(l.root, l.inProject(name)) }

func (l *layout) write(name, text string) {
	if strings.HasSuffix(name, "/") {
		l.note(os.MkdirAll(l.path(name), 0o755))
		return
	}
	l.note(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	l.note(os.WriteFile(l.path(name), []byte(text), 0o644))
}

// repository makes the project a git repository. An empty one needs no git, which saves a process.
func (l *layout) repository() {
	s := l.Scenario
	l.write(".git/objects/", "")
	l.write(".git/refs/heads/", "")
	l.write(".git/HEAD", "ref: refs/heads/main\n")
	if !s.NeedsGit() {
		return
	}
	for _, name := range s.Tracked {
		l.git("add", "-f", l.path(name))
	}
	l.git("commit", "-q", "--allow-empty", "-m", "start")
	if s.Worktree == "" {
		return
	}
	l.git("worktree", "add", "-q", l.path(s.Worktree))
	// Git wrote where the two folders really are; the scenario's machine knows them without the root.
	admin := s.inProject(".git/worktrees/" + filepath.Base(s.Worktree))
	l.write(s.Worktree+"/.git", "gitdir: "+admin+"\n")
	l.write(admin+"/gitdir", s.inProject(s.Worktree)+"/.git\n")
}

func (l *layout) git(args ...string) {
	command := exec.Command("git",
		append([]string{"-c", "user.name=user", "-c", "user.email=user@example.com"}, args...)...)
	command.Dir, command.Env = l.path("."), []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	if out, err := command.CombinedOutput(); err != nil {
		l.note(errors.Join(err, errors.New(string(out))))
	}
}

// state returns ~/.claude.json for someone who has answered the client's opening questions.
func (s Scenario) state() string {
	type server struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	servers := map[string]server{}
	for name, tools := range s.MCP {
		servers[name] = server{Stubs + "/mcp-stub", tools}
	}
	trusted := s.Trusted
	if trusted == nil {
		trusted = []string{s.native(s.onMachine(Project))}
	}
	projects := map[string]map[string]bool{}
	for _, dir := range trusted {
		projects[dir] = map[string]bool{"hasTrustDialogAccepted": true}
	}
	projectsJSON, _ := json.Marshal(projects) // Maps of strings always encode.
	serversJSON, _ := json.Marshal(servers)
	return Content{fmt.Appendf(nil, `{"hasCompletedOnboarding":true,"bypassPermissionsModeAccepted":true,`+
		`"customApiKeyResponses":{"approved":[%q]},"projects":%s,"mcpServers":%s}`, APIKey, projectsJSON, serversJSON)}.Text()
}
