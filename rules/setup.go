package rules

import (
	"path"
	"strings"
	"unicode/utf16"

	"gatewalk/rules/pattern"
)

// Setup is everything that [Merge] needs.
type Setup struct {
	// Sources stand in order of precedence, highest first, missing ones included.
	Sources []*Source
	Servers []Server
	// Connectors is true unless flags or settings exclude claude.ai connectors, which no file lists.
	Connectors bool
	Launch     Launch
	Place      Place
	Question   Question
}

// Launch is a claude command line.
type Launch struct {
	Args    []string // As given, without a leading "claude".
	Unknown []string // Flags that gatewalk does not know.

	Print      bool   // -p
	PromptTool string // --permission-prompt-tool
	NoPrompts  bool   // --permission-prompts none

	Mode            Mode // --permission-mode
	SkipPermissions bool // --dangerously-skip-permissions
	BypassAvailable bool // --allow-dangerously-skip-permissions

	Allowed    []string // --allowedTools, split into rules
	Disallowed []string // --disallowedTools, split into rules
	Tools      []string // --tools, split into names; nil without the flag, or with "default"

	Settings       string  // --settings: a file or JSON
	SettingSources []Scope // --setting-sources; nil without the flag
	HostPolicy     string  // --managed-settings, as JSON
	MCPConfigs     []string
	StrictMCP      bool
	AddDirs        []string
	PluginDirs     []string
	Model          string
	Agent          string // --agent
	Agents         string // --agents, as JSON

	Bare       bool
	SafeMode   bool
	Restricted bool
	NoSkills   bool // --disable-slash-commands
}

// Headless reports whether nobody can answer a prompt.
func (l Launch) Headless() bool { return l.Print && (l.PromptTool == "" || l.NoPrompts) }

// Hosted reports whether prompts go to a program, as when an SDK runs the client.
func (l Launch) Hosted() bool { return l.Print && !l.Headless() }

// Place is where the client starts. Its paths are absolute and in POSIX form: C:\a is /c/a.
type Place struct {
	OS        string // As runtime.GOOS spells it.
	Home      string
	ConfigDir string // ~/.claude, or CLAUDE_CONFIG_DIR.
	Dir       string // The start folder.
	Root      string // The root of its git checkout; empty outside one.
	Trusted   bool
	Getenv    func(name string) string
	Files     Files
}

// Files answers the few questions about the disk that a decision needs. Paths are absolute, clean
// and in POSIX form. An implementation caches its answers and is safe for concurrent use.
type Files interface {
	// Links lists the other paths that symbolic links make of this one, its real path last.
	// The path need not exist. With no link on the way, the result is empty.
	Links(path string) []string
	// Kind says what a path is, following links.
	Kind(path string) FileKind
	// OnPath reports whether a program is installed.
	OnPath(program string) bool
}

// FileKind says what is at a path.
type FileKind uint8

// The kinds of file.
const (
	NoFile FileKind = iota
	PlainFile
	Folder
)

// Question holds what the person asking supposes, beyond files and flags.
type Question struct {
	Mode        Mode     // The mode that the session is in, whatever started it.
	DefaultMode Mode     // The mode when nothing sets one.
	Hook        Verdict  // What a hook that fires answers: allow, ask, deny or nothing.
	Skill       string   // The call is made inside this skill.
	Agent       string   // The call is made inside this subagent.
	Servers     []string // MCP servers known to be loaded, for instance from a log.
}

// noFiles is a disk with nothing on it.
type noFiles struct{}

func (noFiles) Links(string) []string { return nil }
func (noFiles) Kind(string) FileKind  { return NoFile }
func (noFiles) OnPath(string) bool    { return false }

// POSIX spells a Windows path as the client matches it: C:\Users\a becomes /c/Users/a.
func POSIX(windowsPath string) string {
	name := strings.ReplaceAll(windowsPath, `\`, "/")
	if len(name) >= 2 && name[1] == ':' && isLetter(name[0]) {
		return "/" + strings.ToLower(name[:1]) + name[2:]
	}
	return name
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// Abs resolves a path in a call against the start folder, expanding a leading ~.
func (p Place) Abs(name string) string { return p.AbsFrom(p.Dir, name) }

// AbsFrom is [Place.Abs] from another folder.
func (p Place) AbsFrom(dir, name string) string {
	if p.OS == "windows" {
		name = POSIX(name)
	}
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return path.Join(p.Home, name[1:])
	case path.IsAbs(name):
		return path.Clean(name)
	default:
		return path.Join(dir, name)
	}
}

// Short spells an absolute path for people: relative inside the start folder, with ~ under home.
func (p Place) Short(name string) string {
	posix := name
	if p.OS == "windows" {
		posix = POSIX(name)
	}
	if rest, ok := pattern.Under(posix, p.Dir); ok && rest != "" && p.Dir != p.Home && p.Dir != "/" {
		return rest
	}
	if rest, ok := pattern.Under(posix, p.Home); ok && p.Home != "" && p.Home != "/" {
		return path.Join("~", rest)
	}
	return name
}

// ProjectSlug is the name under which the client files a folder's transcripts and memory.
func ProjectSlug(dir string) string {
	slug := utf16.Encode([]rune(dir)) // The client counts in UTF-16, so an emoji makes two dashes.
	for i, unit := range slug {
		if !isAlphanumeric(rune(unit)) {
			slug[i] = '-'
		}
	}
	return string(utf16.Decode(slug))
}
