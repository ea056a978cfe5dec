package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
)

const (
	manifestDir  = ".claude-plugin"
	manifestFile = manifestDir + "/plugin.json"
)

// plugin is a plugin that the client loads.
type plugin struct {
	name     string
	dir      string
	scope    rules.Scope // Of what enables it.
	manifest *document
	entry    *node    // Its manifest's content, or else its entry in a marketplace.
	contents []string // The names in its folder, which spare looking for what is not there.
	agent    string   // The agent that it runs the session as.
}

// readPlugins finds the plugins that are enabled, and reads their hooks.
func (l *loader) readPlugins() {
	if l.Launch.Bare || l.Launch.SafeMode {
		return
	}
	for _, dir := range l.Launch.PluginDirs {
		l.readPluginDir(l.place.Abs(dir))
	}
	l.readInstalled()
	for _, s := range []shelf{l.userShelf("skills"), {rules.Project, path.Join(l.place.Dir, ".claude/skills")}} {
		if l.leftOut(s.scope) != "" || s.scope == rules.Project && (!l.place.Trusted || l.isOwn(l.place.Dir)) {
			continue
		}
		for _, name := range l.list(s.dir) {
			if dir := path.Join(s.dir, name); l.isPlugin(dir) {
				l.addPlugin(s.scope, dir, "@skills-dir", nil)
			}
		}
	}
}

func (l *loader) isPlugin(dir string) bool {
	kind, _ := l.host.disk.entry(path.Join(dir, manifestFile))
	return kind != rules.NoFile
}

// readPluginDir reads what --plugin-dir names: a plugin, or a folder of them.
func (l *loader) readPluginDir(dir string) {
	switch l.files.Kind(dir) {
	case rules.NoFile:
		l.flags.fault(rules.KeyDropped, wholeFile, "--plugin-dir names "+l.place.Short(l.host.native(dir))+", which does not exist", "Correct the path.")
	case rules.PlainFile:
		file := l.host.native(dir)
		l.sources = append(l.sources, &rules.Source{
			Scope: rules.CLI, Kind: rules.PluginSource, Plugin: path.Base(dir), File: file,
			State: rules.Unread, Why: "gatewalk does not unpack " + l.place.Short(file),
		})
	case rules.Folder:
		inside := slices.DeleteFunc(l.list(dir), func(name string) bool { return !l.isPlugin(path.Join(dir, name)) })
		if l.isPlugin(dir) || len(inside) == 0 {
			inside = []string{"."}
		}
		for _, name := range inside {
			l.addPlugin(rules.CLI, path.Join(dir, name), "@inline", nil)
		}
	}
}

// marketplaces is the client's record of what it has fetched and installed.
type marketplaces struct {
	*loader
	known, installed *node
	catalogs         map[string]*document
	// fence is the folder of the records, if a repository's settings chose it. They then count as
	// the repository's, and can name no plugin outside it, or they could have any file shown.
	fence string
}

// readInstalled reads the plugins of marketplaces that enabledPlugins turns on.
func (l *loader) readInstalled() {
	var m *marketplaces
	decided := map[string]bool{}
	for _, d := range l.settings {
		for choice := range d.setting("enabledPlugins").members() {
			if !decided[choice.name] && !choice.isFalse() {
				if m == nil {
					m = l.marketplaces()
				}
				m.add(d.Scope, choice.name)
			}
			decided[choice.name] = true
		}
	}
}

func (l *loader) marketplaces() *marketplaces {
	dir := within(l.place.ConfigDir, "plugins")
	const cacheVariable = "CLAUDE_CODE_PLUGIN_CACHE_DIR"
	var fence string
	if elsewhere := l.variable(cacheVariable); elsewhere != "" {
		dir = l.place.Abs(elsewhere)
		if value, d := l.setting("env." + cacheVariable); value != nil && (d.Scope == rules.Project || d.Scope == rules.Local) {
			fence = l.files.real(dir)
		}
	}
	record := func(name string) *node {
		d := l.open(rules.Source{Scope: rules.User, Kind: rules.PluginSource}, within(dir, name), rules.FileDropped)
		if d.State == rules.Unread {
			l.keep(d)
		}
		return d.root
	}
	return &marketplaces{l, record("known_marketplaces.json"), record("installed_plugins.json").member("plugins"), map[string]*document{}, fence}
}

// add loads a plugin by its name@marketplace, if it is installed for this project.
func (m *marketplaces) add(scope rules.Scope, id string) {
	name, market, _ := strings.Cut(id, "@")
	location := m.known.member(market).member("installLocation").str()
	if location == "" {
		return
	}
	location = m.host.abs(location)
	// A catalog can be large, and most plugins do without it.
	listing := func() (*document, *node) {
		if m.catalogs[market] == nil {
			m.catalogs[market] = m.open(rules.Source{Scope: rules.User, Kind: rules.PluginSource}, path.Join(location, manifestDir, "marketplace.json"), rules.FileDropped)
		}
		for entry := range m.catalogs[market].root.member("plugins").items() {
			if entry.member("name").str() == name {
				return m.catalogs[market], entry
			}
		}
		return nil, nil
	}
	load := func(dir string) {
		if m.fence == "" {
			m.addPlugin(scope, dir, "", listing)
		} else if contains(m.fence, m.files.real(dir)) {
			m.addPlugin(rules.Project, dir, "", listing)
		}
	}
	for record := range m.installed.member(id).items() {
		project, dir := m.host.posix(record.member("projectPath").str()), record.member("installPath").str()
		if dir != "" && (project == "" || project == m.place.Dir || project == m.checkout.root || project == m.checkout.main) {
			load(m.host.abs(dir))
			return
		}
	}
	if _, entry := listing(); entry.member("source").is(aString) {
		load(path.Join(location, entry.member("source").text))
	}
}

// addPlugin reads a plugin's folder. One that no marketplace lists is on unless enabledPlugins
// turns off its name with the suffix.
func (l *loader) addPlugin(scope rules.Scope, dir, suffix string, listing func() (*document, *node)) {
	p := &plugin{dir: dir, scope: scope, contents: l.host.disk.list(dir)}
	p.manifest = l.pluginFile(p, rules.PluginSource, manifestFile)
	p.entry = p.manifest.root
	if p.manifest.State == rules.Missing && listing != nil {
		if catalog, entry := listing(); entry != nil {
			p.entry = entry
			p.manifest = &document{Source: &rules.Source{Scope: scope, Kind: rules.PluginSource, File: catalog.File, State: rules.Loaded}, text: catalog.text}
		}
	}
	p.name = cmp.Or(p.entry.member("name").str(), path.Base(dir))
	p.manifest.Plugin = p.name
	if listing == nil && !l.isEnabled(p.name+suffix, !p.entry.member("defaultEnabled").isFalse()) ||
		len(p.contents) == 0 || slices.ContainsFunc(l.plugins, func(other *plugin) bool { return other.name == p.name }) {
		return
	}
	if l.readPluginHooks(p) {
		l.plugins = append(l.plugins, p)
		l.readPluginAgent(p)
	}
}

func (l *loader) isEnabled(id string, otherwise bool) bool {
	for _, d := range l.settings {
		if choice := d.setting("enabledPlugins").member(id); choice != nil {
			return !choice.isFalse()
		}
	}
	return otherwise
}

// pluginFile reads a JSON file of a plugin. One outside its folder counts as missing.
func (l *loader) pluginFile(p *plugin, kind rules.SourceKind, name string) *document {
	source := rules.Source{Scope: p.scope, Kind: kind, Plugin: p.name}
	first, _, _ := strings.Cut(path.Clean(name), "/")
	if !slices.Contains(p.contents, first) {
		source.State = rules.Missing
		return &document{Source: &source}
	}
	d := l.open(source, path.Join(p.dir, name), rules.FileDropped)
	if path.Ext(name) != ".json" { // A manifest can name any file, such as .env.
		d.Text = ""
	}
	return d
}

// readPluginHooks reports false if a fault in the manifest or the hooks keeps the whole plugin from loading.
func (l *loader) readPluginHooks(p *plugin) bool {
	parts, names := []*document{p.manifest}, []string{"hooks/hooks.json"}
	for hooks := range p.entry.member("hooks").items() {
		if name := path.Clean(hooks.str()); !hooks.is(aString) {
			p.manifest.readHooks(cmp.Or(hooks.member("hooks"), hooks), rules.FileDropped)
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		d := l.pluginFile(p, rules.PluginSource, name)
		d.readHooks(d.root.member("hooks"), rules.FileDropped)
		d.findStrayHooks()
		parts = append(parts, d)
	}
	broken := slices.IndexFunc(parts, func(d *document) bool { return d.State == rules.Rejected })
	for i, d := range parts {
		if broken >= 0 && d.State == rules.Loaded {
			d.skip("a fault in " + l.place.Short(parts[broken].File) + " keeps the plugin from loading")
		}
		if d.State != rules.Missing && (i == 0 || len(d.Hooks) > 0 || d.State != rules.Loaded) {
			l.keep(d)
		}
	}
	return broken < 0
}

// readPluginAgent reads the one setting of a plugin that bears on permissions.
func (l *loader) readPluginAgent(p *plugin) {
	d := l.pluginFile(p, rules.PluginSource, "settings.json")
	if value := d.root.member(string(rules.KeyAgent)); value.str() != "" && d.State == rules.Loaded {
		p.agent = value.text
		l.keep(d).addValues(rules.KeyAgent, value, "")
	}
}

// shelves lists where a plugin keeps its "skills", "commands" or "agents": the paths in its
// manifest, or else the folder of that name. Skills are in both.
func (p *plugin) shelves(what string) []shelf {
	names := p.entry.member(what).texts()
	if what == "skills" || len(names) == 0 {
		names = append([]string{what}, names...)
	}
	var shelves []shelf
	for _, name := range names {
		if s := (shelf{p.scope, path.Join(p.dir, name)}); contains(p.dir, s.dir) && !slices.Contains(shelves, s) {
			shelves = append(shelves, s)
		}
	}
	return shelves
}

func (l *loader) pluginSkills(p *plugin) []markdown {
	var found []markdown
	shelves := p.shelves("skills")
	if len(shelves) == 1 && !slices.Contains(p.contents, "skills") {
		shelves[0].dir = p.dir // A plugin can be one skill.
	}
	for _, s := range shelves {
		if file := path.Join(s.dir, skillFile); l.files.Kind(file) == rules.PlainFile {
			found = append(found, markdown{p.scope, file, path.Base(s.dir), p, true})
		} else if s.dir != p.dir {
			found = append(found, l.skillFolders(s, p)...)
		}
	}
	for _, s := range p.shelves("commands") {
		found = append(found, l.markdownFiles(s, p)...)
	}
	return found
}

// pluginServers lists a plugin's MCP servers, under the names that the client gives them.
func (l *loader) pluginServers(p *plugin, off string) []server {
	var servers []server
	prefix, names := "plugin:"+p.name+":", []string{".mcp.json"}
	for definitions := range p.entry.member("mcpServers").items() {
		if name := path.Clean(definitions.str()); !definitions.is(aString) {
			servers = append(servers, l.serversIn(p.manifest, definitions, prefix, off)...)
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if d := l.pluginFile(p, rules.ServersSource, name); d.State != rules.Missing {
			servers = append(servers, l.serversIn(l.keep(d), cmp.Or(d.root.member("mcpServers"), d.root), prefix, off)...)
		}
	}
	for _, s := range servers {
		for i, word := range s.command {
			s.command[i] = strings.ReplaceAll(word, "${CLAUDE_PLUGIN_ROOT}", p.dir)
		}
	}
	return servers
}
