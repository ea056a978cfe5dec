package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
)

// source begins a source whose text stands in the launch's file.
func (s *start) source(scope rules.Scope, kind rules.SourceKind, within string) *rules.Source {
	return &rules.Source{Scope: scope, Kind: kind, File: s.file.File, Text: s.file.text, State: rules.Loaded, Within: within}
}

// readStart reads the rules that a workflow or a script passes, and those that its action adds.
func (l *loader) readStart() *document {
	s := l.from
	written := l.keep(&document{Source: s.source(rules.CLI, rules.FlagsSource, s.holder), text: s.file.text})
	if written.Name, written.Faults = "script", s.faults; s.Runner {
		written.Name = "workflow"
	}
	s.added = s.source(rules.CLI, rules.FlagsSource, "uses")
	s.added.Name, s.added.AddedBy = s.action, s.action
	for _, list := range s.lists {
		masked := list.rules.masked()
		texts := list.rules.find(splitRules(masked))
		if list.behavior == rules.DenyRule {
			texts = append(texts, list.rules.find(nestedRules([]string{masked}))...)
		}
		for _, text := range texts {
			if text[0].at == byAction {
				s.added.AddRule(list.behavior, text.String(), s.At)
			} else if rule := s.addRule(written.Source, list, text); rule != nil {
				rule.Withheld = list.withheld
			}
		}
	}
	rememberCredentials(maskedWords(s.args), l.Launch)
	if len(s.added.Rules) > 0 {
		l.keep(&document{Source: s.added})
	}
	if s.otherServers {
		for _, text := range l.Launch.Allowed {
			if server, _ := rules.SplitMCP(text); server != "" {
				l.Question.Servers = append(slices.Clip(l.Question.Servers), server)
			}
		}
	}
	return written
}

// addRule adds a rule of the file. An unknown value in it is read so that no call seems stopped
// that may run: in an allow rule it matches anything, and in a deny rule nothing.
func (s *start) addRule(source *rules.Source, list ruleList, text placed) *rules.Rule {
	at, written := int(text[0].at), text.String()
	first := slices.IndexFunc(text, cell.unknown)
	if list.withheld == "" {
		s.doubt(text, "")
	}
	if first < 0 || list.withheld != "" {
		return source.AddRule(list.behavior, written, s.file.at(at))
	}
	open, unknown := strings.IndexByte(text.masked(), '('), s.unknown(text[first].doubt)
	if open < 0 || first <= open+1 {
		s.assume(at, unknown+", and is assumed to add no "+string(list.behavior)+" rule or flag.").Only = list.behavior
		return nil
	}
	pattern, matches := written, "nothing"
	if list.behavior == rules.AllowRule {
		stars := slices.CompactFunc(slices.Clone(text), func(a, b cell) bool { return a.unknown() && b.unknown() })
		pattern, matches = stars.spell(func(c cell) byte {
			if c.unknown() {
				return '*'
			}
			return c.b
		}), "whatever the call has there"
		pattern = strings.NewReplacer("*:*)", "*)", "* *)", "*)", ":*)", " *)").Replace(pattern)
	}
	rule := source.AddRule(list.behavior, pattern, s.file.at(at))
	rule.Text = written
	assumed := s.assume(at, unknown+", and is assumed to match "+matches+".")
	if assumed.Only = list.behavior; rule.Tool == "Bash" {
		assumed.Tool = rule.Tool
	}
	return rule
}

// embed reads JSON that stands in the launch's file. It reports false for any other.
func (s *start) embed(source rules.Source, within, text string, cost rules.FaultKind) (*document, bool) {
	if s == nil || s.embedded[text] == nil {
		return nil, false
	}
	value := s.embedded[text]
	d := &document{Source: s.source(source.Scope, source.Kind, within), text: text}
	d.Name = within
	d.locate = func(offset int) rules.Position { return s.file.at(int(value[min(max(offset, 0), len(value)-1)].at)) }
	d.parse(cost)
	if permissions := d.root.member("permissions"); permissions != nil {
		end := len(value)
		for member := range d.root.written() {
			if member.nameOffset > permissions.offset {
				end = min(end, member.nameOffset)
			}
		}
		s.doubt(value[permissions.offset:end], "that very text")
	}
	return d, true
}

// runnerSettings reads the user's settings of a runner: what the action writes there, or nothing.
func (l *loader) runnerSettings() *document {
	s, source := l.from, rules.Source{Scope: rules.User, Kind: rules.SettingsSource}
	text, ok := s.known(l.host, "settings", s.settings)
	if !ok {
		source.Name, source.State, source.Why = "the runner's settings", rules.Missing, "a runner has none"
		return &document{Source: &source}
	}
	// The action fails for what is not JSON.
	d, ok := s.embed(source, "settings", text, rules.NoStart)
	if !ok {
		d = l.open(source, l.place.Abs(text), rules.NoStart)
	}
	d.readSettings().skip(l.leftOut(rules.User))
	return d
}

// keepOffRunner skips a local file that git does not track.
func (l *loader) keepOffRunner(d *document, dir string) {
	if l.onRunner() && (d.State == rules.Missing || !l.host.tracksLocal(dir)) {
		d.State, d.Why, d.Faults = rules.Skipped, "git does not track "+path.Base(localFile)+", so the runner does not have it", nil
	}
}

func (l *loader) onRunner() bool { return l.from != nil && l.from.Runner }

// actionServers lists the MCP servers that an action adds.
func (l *loader) actionServers() []server {
	var servers []server
	for i := 0; l.from != nil && i < len(l.from.servers); i++ {
		s := server{Server: l.from.servers[i]}
		s.Source, s.Off = l.from.added, cmp.Or(s.Off, l.extrasLeftOut(rules.CLI, "mcp"))
		servers = append(servers, s)
	}
	return servers
}

// command returns the name of the /command with which the prompt starts, or "".
func (s *start) command() string {
	if s == nil {
		return ""
	}
	word := s.prompt.trimmed().split(" \t\n")[0]
	if word.startsUnknown() || strings.HasPrefix(word.masked(), "/") {
		s.doubt(word, "no /command")
	}
	if name, ok := strings.CutPrefix(word.String(), "/"); ok && !word.hasUnknown() {
		return name
	}
	return ""
}

// enterCommand makes the calls those of the prompt's command, if the question names no skill.
func (l *loader) enterCommand() {
	name := l.from.command()
	if name == "" || l.Question.Skill != "" || l.Launch.NoSkills {
		return
	}
	if slices.ContainsFunc(l.sources, func(s *rules.Source) bool { return s.Kind == rules.SkillSource && s.Answers(name) }) {
		l.Question.Skill = name
		return
	}
	at := int(l.from.prompt.trimmed()[0].at)
	l.from.assume(at, "The prompt runs /"+name+" ("+l.from.file.where(at)+"), which no file here defines. It is assumed to allow nothing.").Only = rules.AllowRule
}
