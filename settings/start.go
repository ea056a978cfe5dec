package settings

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// maxAssumptions is how many one launch states.
const maxAssumptions = 50

func (s *start) clone() *start {
	c := *s
	c.Assumptions, c.env = slices.Clone(s.Assumptions), map[string]string{}
	maps.Copy(c.env, s.env)
	s.file.spend(len(s.env) + len(s.Assumptions))
	return &c
}

// assume states an assumption, once. The result is for narrowing it, right away.
func (s *start) assume(offset int, sentence string) *rules.Assumption {
	if len(s.Assumptions) >= maxAssumptions || slices.ContainsFunc(s.Assumptions, func(a rules.Assumption) bool { return a.Sentence == sentence }) {
		return &rules.Assumption{}
	}
	s.Assumptions = append(s.Assumptions, rules.Assumption{At: s.file.at(offset), Sentence: sentence})
	return &s.Assumptions[len(s.Assumptions)-1]
}

// doubt states each guess in a text, and what its unknown values are taken to be, unless that is "".
func (s *start) doubt(text placed, taken string) {
	var last *doubt
	for _, c := range text {
		d := c.doubt
		if d == nil || d == last || d.at <= s.offset && s.offset < d.until || d.guess+taken == "" {
			continue
		}
		value := taken
		if last = d; d.guess != "" {
			value = "as written at " + s.file.where(int(c.at))
		}
		s.assume(d.at, s.unknown(d)+", and is assumed to be "+value+".")
	}
}

func (s *start) unknown(d *doubt) string {
	return shell.Quoted(d.written) + " (" + s.file.where(d.at) + ") depends on the run"
}

// note records something that the file gets wrong.
func (s *start) note(kind rules.FaultKind, offset int, clause, remedy string) {
	if offset == byAction {
		offset = s.offset
	}
	if len(s.faults) < maxFaults {
		s.faults = append(s.faults, rules.Fault{Kind: kind, At: s.file.at(offset), Message: prose.Capital(clause) + ".", Remedy: remedy})
	}
}

func (s *start) setenv(name string, value placed) {
	if strings.HasPrefix(name, "CLAUDE_") && readsVariable(name) {
		s.doubt(value, "unset")
	}
	if len(value) > 0 && (!value.hasUnknown() || !readsVariable(name)) {
		s.env[name] = value.String()
	}
}

// readsVariable reports whether more matters of a variable than that it is set.
func readsVariable(name string) bool {
	return name == "HOME" || name == "PATH" || name == "CLAUDE_CONFIG_DIR" || name == "ANTHROPIC_MODEL" ||
		strings.HasPrefix(name, "CLAUDE_CODE_") && !strings.HasSuffix(name, "_TOKEN")
}

func (s *start) setsMode(origin string, setting rules.ModeSetting) {
	if s.ModeOrigins == nil {
		s.ModeOrigins = map[string]rules.ModeSetting{}
	}
	s.ModeOrigins[origin] = setting
}

// mayRead reports whether a file that the launch names is here. Of a runner's files, only the checkout is.
func (s *start) mayRead(host Host, name string) bool {
	if s.Runner && !pattern.IsUnder(name, s.file.root) {
		return false
	}
	files := newFiles(host)
	return files.Kind(name) != rules.NoFile && (!s.Runner || pattern.IsUnder(files.real(name), s.file.root))
}

// machine returns the host on which the launch runs. A runner has none of this machine's own
// settings, and this machine's folders stand for its home and its workspace.
func (s *start) machine(host Host) Host {
	own, env := host.getenv, s.env
	host.Dir = host.native(s.dir)
	if !s.Runner {
		host.getenv = func(name string) string { return cmp.Or(env[name], own(name)) }
		return host
	}
	home := host.home()
	if home == "" || home == s.file.root {
		home = path.Join(s.file.root, ".git", "runner")
	}
	config := path.Join(home, ".claude")
	env["HOME"], env["USERPROFILE"], env["PATH"] = host.native(home), host.native(home), host.native(config)
	env["CLAUDE_CONFIG_DIR"], env["ENABLE_CLAUDEAI_MCP_SERVERS"] = "", "false" // Connectors need a login.
	gone := []string{config, path.Join(home, stateName), (&loader{host: host}).managedDir(), profilesDir}
	for dir := s.file.root; dir != path.Dir(dir); dir = path.Dir(dir) {
		gone = append(gone, path.Join(path.Dir(dir), ".mcp.json"), path.Join(path.Dir(dir), ".claude", "skills"), path.Join(path.Dir(dir), ".claude", "commands"))
	}
	if pattern.IsUnder(s.file.root, config) {
		gone[0] = path.Join(config, "settings.json")
	}
	files := map[string]string{}
	if s.hasSandbox {
		files[config+"/bwrap"], files[config+"/socat"] = "", ""
	}
	env[powerShellVariable], host.anyShell = cmp.Or(env[powerShellVariable], "0"), true
	host.getenv, host.registry, host.disk = lookup(env), nil, newOverlay(host.disk, files, gone)
	return host
}

// begin returns the host and the query for the launch. The query's own flags come after the file's.
func (s *start) begin(host Host, query Query) (Host, Query) {
	host = s.machine(host)
	launch := rules.Launch{Print: s.Runner || s.piped, From: &s.Launcher}
	s.embedded = map[string]placed{}
	for _, use := range scanFlags(maskedWords(s.args)) {
		values := make([]placed, len(use.values))
		for i, value := range use.values {
			word := s.args[use.first+i]
			values[i] = word[len(word)-len(value):]
		}
		s.take(&launch, host, use.flag, s.args[use.word], values)
	}
	s.Tools, s.typed = slices.Clone(launch.Tools), query.Launch
	for _, use := range scanFlags(query.Launch.Args) {
		_ = applyFlag(&launch, use.flag, use.values) // They have been read once.
	}
	settleTools(&launch)
	launch.Args, launch.Print = query.Launch.Args, launch.Print || query.Launch.Print
	query.Launch, query.Cache = launch, nil
	query.Skills = append(slices.Clip(query.Skills), s.command())
	if s.Runner { // An earlier step may make them.
		folders := map[string]string{}
		for _, dir := range launch.AddDirs {
			folders[host.abs(dir)+"/"] = ""
		}
		host.disk = newOverlay(host.disk, folders, nil)
	}
	return host, query
}

// take applies one flag of the file, as far as its values are known.
func (s *start) take(launch *rules.Launch, host Host, flag string, word placed, values []placed) {
	switch {
	case flag == "" && word.startsUnknown():
		s.doubt(word[:1], "no flag and no /command")
		return
	case flag == "":
		if !s.hasPrompt {
			s.prompt, s.hasPrompt = word, true
		}
		return
	case word[:min(len(flag), len(word))].hasUnknown():
		s.doubt(word, "no flag")
		return
	}
	s.doubt(word, "")
	var texts []string
	for _, value := range values {
		if text, ok := s.known(host, flag, value); ok {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 && len(values) > 0 {
		return
	}
	at := int(word[0].at)
	if err := applyFlag(launch, flag, texts); err != nil {
		s.note(rules.NoStart, at, err.Error(), "Correct the flag.")
	}
	if mode := map[string]rules.Mode{"--permission-mode": launch.Mode, "--dangerously-skip-permissions": rules.Bypass}[flag]; mode != "" {
		setting := rules.ModeSetting{Mode: mode, Origin: s.action + "'s tag mode", Scope: rules.CLI}
		if at != byAction {
			setting.Origin, setting.At = flag, s.file.at(at)
		}
		s.setsMode(flag, setting)
	}
}

// known returns a flag's value, or reports false and states what is assumed in its place.
func (s *start) known(host Host, flag string, value placed) (string, bool) {
	text := value.String()
	switch {
	case listOf(flag) != "":
		s.lists = append(s.lists, ruleList{behavior: listOf(flag), rules: value})
		return value.masked(), true
	case flag == "--settings" || flag == "--mcp-config" || flag == "--agents" || flag == "--plugin-dir" || flag == "settings":
		text, ok := s.document(host, flag, value)
		s.otherServers = s.otherServers || !ok && (flag == "--mcp-config" || flag == "--plugin-dir")
		return text, ok
	case slices.Contains([]string{"--permission-mode", "--tools", "--add-dir", "--setting-sources", "--agent", "--permission-prompts", "--managed-settings"}, flag):
		s.doubt(value, "absent, with its "+flag)
		return text, !value.hasUnknown()
	}
	return text, flag != "--model" || !value.hasUnknown()
}

// document is known for a value that is JSON, or the name of a file.
func (s *start) document(host Host, flag string, value placed) (string, bool) {
	value = value.trimmed()
	if len(value) == 0 {
		return "", false
	}
	s.doubt(value, "")
	// An unknown value in a string leaves the JSON whole.
	text := value.spell(func(c cell) byte {
		if c.unknown() && (c.b == '"' || c.b == '\\' || c.b < ' ') {
			return '\''
		}
		return c.b
	})
	at, isJSON := int(value[0].at), value[0].b == '{'
	var assumed *rules.Assumption
	switch {
	case isJSON && (!value.hasUnknown() || json.Valid([]byte(text))):
		s.embedded[text] = value
		return text, true
	case value.hasUnknown():
		d := value[slices.IndexFunc(value, cell.unknown)].doubt
		assumed = s.assume(d.at, s.unknown(d)+", so "+flag+" is assumed to set nothing.")
	case s.mayRead(host, (rules.Place{OS: host.os, Home: host.home(), Dir: s.dir}).Abs(text)):
		return text, true
	default:
		assumed = s.assume(at, "The file that "+flag+" names ("+s.file.where(at)+") is not here. It is assumed to be made before the run, and to set nothing.")
	}
	if flag == "--mcp-config" {
		assumed.Tool, assumed.Sentence = "mcp__", strings.Replace(assumed.Sentence, "set nothing", "list the servers that the allow rules name", 1)
	}
	return "", false
}
