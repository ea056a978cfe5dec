// Package settings finds and reads every source of permissions, as the client does.
package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules"
)

// Query says what is being asked, and so what must be read.
type Query struct {
	Launch   rules.Launch
	Question rules.Question
	Trust    *bool  // Overrides the recorded workspace trust.
	Managed  string // A draft policy file that stands in for all managed settings.
	// Everything also reads the skills, commands and agents that the question does not name.
	Everything bool
	// Skills names skills that a call is about to start, which must be read too.
	Skills []string
}

// loader is one run of [Load]. Its paths are in POSIX form.
type loader struct {
	Query
	host     Host
	files    *files
	checkout checkout
	place    rules.Place
	sources  []*rules.Source
	servers  []rules.Server
}

// Load reads what a query needs and merges it. A fault in a source is part of the policy, not an
// error; see [rules.Policy.Refusal].
func Load(host Host, query Query) (*rules.Policy, error) {
	l := &loader{Query: query, host: host, files: newFiles(host)}
	dir := l.files.real(host.posix(host.Dir))
	l.checkout = findCheckout(l.files, dir)
	l.place = rules.Place{
		OS: host.os, Home: host.home(), ConfigDir: host.configDir(), Dir: dir, Root: l.checkout.root,
		Getenv: host.getenv, Files: l.files,
	}
	stateFile := within(cmp.Or(host.getenv("CLAUDE_CONFIG_DIR"), l.place.Home), ".claude.json")
	state := l.open(&rules.Source{Scope: rules.User, Kind: rules.ServersSource}, stateFile, rules.FileDropped)
	state.Text = ""
	projects := member(state.root, "projects")
	for up := cmp.Or(l.checkout.main, dir); ; up = path.Dir(up) {
		l.place.Trusted = member(member(projects, up), "hasTrustDialogAccepted").Bool()
		if l.place.Trusted || l.checkout.main != "" || up == "/" {
			break
		}
	}
	if query.Trust != nil {
		l.place.Trusted = *query.Trust
	}

	if query.Managed != "" {
		l.settings(rules.Managed, host.abs(query.Managed))
	} else {
		l.settings(rules.Managed, "/etc/claude-code/managed-settings.json")
		for _, name := range host.disk.list("/etc/claude-code/managed-settings.d") {
			if strings.HasSuffix(name, ".json") && name[0] != '.' {
				l.settings(rules.Managed, "/etc/claude-code/managed-settings.d/"+name)
			}
		}
	}
	flags := &rules.Source{Scope: rules.CLI, Kind: rules.FlagsSource, State: rules.Loaded}
	for _, text := range l.Launch.Allowed {
		flags.AddRule(rules.AllowRule, text, rules.Position{})
	}
	for _, text := range l.Launch.Disallowed {
		flags.AddRule(rules.DenyRule, text, rules.Position{})
	}
	l.sources = append(l.sources, flags)
	if l.Launch.Settings != "" {
		d := l.given(&rules.Source{Scope: rules.CLI, Kind: rules.SettingsSource}, l.Launch.Settings)
		d.readSettings()
		if d.File != "" {
			d.Anchor = path.Dir(host.posix(d.File))
		}
	}
	localDir := cmp.Or(l.checkout.main, dir)
	local := l.settings(rules.Local, path.Join(localDir, ".claude/settings.local.json"))
	local.NeedsTrust = !l.place.Trusted && len(local.Rules) > 0 && host.tracks(localDir, ".claude/settings.local.json")
	l.settings(rules.Project, path.Join(dir, ".claude/settings.json")).NeedsTrust = true
	l.settings(rules.User, within(l.place.ConfigDir, "settings.json")).Anchor = l.place.ConfigDir

	for _, config := range l.Launch.MCPConfigs {
		d := l.given(&rules.Source{Scope: rules.CLI, Kind: rules.ServersSource}, config)
		l.addServers(d, d.root)
	}
	l.addServers(state, member(projects, localDir))
	shared := l.open(&rules.Source{Scope: rules.Project, Kind: rules.ServersSource}, path.Join(dir, ".mcp.json"), rules.FileDropped)
	l.addServers(shared, shared.root)
	l.addServers(state, state.root)
	slices.SortStableFunc(l.sources, func(a, b *rules.Source) int {
		return slices.Index(rules.Scopes(), a.Scope) - slices.Index(rules.Scopes(), b.Scope)
	})
	return rules.Merge(rules.Setup{
		Sources: l.sources, Servers: l.servers, Connectors: !l.Launch.StrictMCP,
		Launch: l.Launch, Place: l.place, Question: l.Question,
	}), nil
}

func (l *loader) addServers(d *document, holder gjson.Result) {
	for name := range members(member(holder, "mcpServers")) {
		server := rules.Server{Name: name.Str, At: d.at(name.Index), Source: d.Source}
		if l.Launch.StrictMCP && d.Scope != rules.CLI {
			server.Off = "--strict-mcp-config leaves only the servers of --mcp-config"
		}
		l.servers = append(l.servers, server)
	}
}

func (l *loader) settings(scope rules.Scope, name string) *document {
	cost := rules.FileDropped
	if scope == rules.Managed {
		cost = rules.NoStart
	}
	d := l.open(&rules.Source{Scope: scope, Kind: rules.SettingsSource}, name, cost)
	d.readSettings()
	chosen := l.Launch.SettingSources
	if scope != rules.Managed && d.State != rules.Missing && (l.Launch.Restricted || chosen != nil && !slices.Contains(chosen, scope)) {
		d.State, d.Why = rules.Skipped, "the command line leaves out "+string(scope)+" settings"
	}
	return d
}

func (l *loader) given(source *rules.Source, value string) *document {
	if !strings.HasPrefix(strings.TrimSpace(value), "{") {
		return l.open(source, l.host.abs(value), rules.NoStart)
	}
	l.sources = append(l.sources, source)
	source.State, source.Text = rules.Loaded, value
	d := &document{Source: source, text: value}
	d.parse(rules.NoStart)
	return d
}

func (l *loader) open(source *rules.Source, name string, cost rules.FaultKind) *document {
	l.sources = append(l.sources, source)
	source.File, source.State = l.host.native(name), rules.Loaded
	d := &document{Source: source}
	switch content, err := l.host.disk.read(name, MaxFileSize); {
	case isAbsent(err):
		d.State, d.Why = rules.Missing, "the file does not exist"
	case err != nil:
		d.State, d.Why = rules.Unread, reason(err)
	default:
		d.text = Text(content)
		d.Text = d.text
		d.parse(cost)
	}
	return d
}
