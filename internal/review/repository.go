package review

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/pattern"
	"gatewalk/settings"
	"gatewalk/settings/workflow"
)

// role is how a file can concern the client.
type role uint8

const (
	program role = iota // If it starts the client, or a hook runs it.
	loaded              // The client loads it.
	test                // Only if a hook names it.
	data                // If it holds settings, and a launch names it.
	prose               // Not at all.
)

// roles gives a file's role by its path from the root. The first row that matches counts.
var roles = []struct {
	role
	paths func() *regexp.Regexp
}{
	{loaded, pattern.Regexp(`(?i)/\.claude/(settings(\.local)?\.json|skills/[^/]+/SKILL\.md|(commands|agents)/.*\.md)$`)},
	{loaded, pattern.Regexp(`(?i)/(\.mcp\.json|\.claude-plugin/(plugin|marketplace)\.json)$`)},
	{prose, pattern.Regexp(`(?i)\.(mdx?|mdc|rst|adoc|html?|svg|png|jpe?g|gif|pdf)$`)},
	{test, pattern.Regexp(`/(tests?|__tests__|testdata|fixtures)/|/test_[^/]*$|[._](test|spec)\.\w+$`)},
	{program, pattern.Regexp(`/package\.json$`)},
	{data, pattern.Regexp(`\.(json[lc]?|txt|csv|log|lock|snap|patch|diff|map|ipynb|txtar)$`)},
}

// repository is a review in the making. Its paths are absolute, and in POSIX form.
type repository struct {
	*settings.Tree
	query   settings.Query
	after   *rules.Policy // That of the project, or of the launch that is asked about.
	place   rules.Place
	project string
	changed []string // Sorted.

	findings []Finding
	listed   map[listing]bool
	named    map[[2]string][]string // For a script and a start folder, the files that it names.
	isRun    map[string]bool        // The files that the settings run.
	judged   map[string]bool        // Those that a launch has loaded.

	hinted, guardFolders map[string]bool // See [pair.noteHints].
}

// listing tells a finding from others, so that one which several sessions share is listed once.
type listing struct {
	at        rules.Position
	isOld     bool
	kind      Kind
	direction Direction
	severity  Severity
	term      string
}

// Repository reviews the working tree against a revision. Each changed file that concerns the client is judged,
// or is reported as [Unexamined]. With a launch in the query, it reviews that alone.
func Repository(host settings.Host, query settings.Query, revision string) (Review, error) {
	tree, err := settings.ReadTree(host, revision)
	if err != nil {
		return Review{}, err
	}
	r := &repository{
		Tree: tree, query: query, changed: slices.Sorted(maps.Keys(tree.Changes)),
		listed: map[listing]bool{}, named: map[[2]string][]string{}, isRun: map[string]bool{}, judged: map[string]bool{},
		hinted: map[string]bool{}, guardFolders: map[string]bool{},
	}
	launching, err := r.classify()
	if err != nil {
		return Review{}, err
	}
	r.project = tree.Project(query)
	query.From = ""
	v, err := tree.Load(query, r.project)
	if err != nil {
		return Review{}, err
	}
	if r.after, r.place = v.After, v.After.Place(); r.query.From != "" {
		err = r.oneLaunch()
	} else if err = r.sessions(v); err == nil && len(query.Launch.Args) == 0 {
		err = r.allLaunches(launching)
	}
	r.leftovers()
	return Review{Commit: tree.Commit, After: r.after, Changes: sorted(r.findings)}, err
}

func (r *repository) roleOf(name string) role {
	for _, row := range roles {
		if row.paths().MatchString(strings.TrimPrefix(name, r.Root)) {
			return row.role
		}
	}
	return program
}

// classify fetches the changed files that will be compared, and returns those that may start the client.
func (r *repository) classify() (launching []string, err error) {
	var wanted []string
	for _, name := range r.changed {
		role := r.roleOf(name)
		isProgram := role == program && r.Changes[name].IsFile()
		if workflow.IsWorkflow(name) || isProgram && workflow.MayStartClient(r.Text(name)) {
			launching = append(launching, name)
		} else if role == loaded || path.Ext(name) == ".md" || path.Ext(name) == ".json" {
			wanted = append(wanted, name) // A plugin's, or one behind a link, may lie anywhere.
		}
	}
	return launching, r.Fetch(append(wanted, launching...)...)
}

// sessions reviews the project, and a session in each folder below it that has settings or is a plugin.
func (r *repository) sessions(project settings.Revision) error {
	r.add(between(project, r), "", "")
	isCovered := map[string]bool{}
	for _, source := range slices.Concat(project.Before.Sources(), project.After.Sources()) {
		isCovered[r.place.Abs(source.File)] = source.Plugin != ""
	}
	reviewed := map[string]bool{r.project: true}
	for _, name := range r.Files {
		folder := settingsFolder(name)
		if folder == "" || reviewed[folder] || isCovered[name] || !pattern.IsUnder(folder, r.project) {
			continue
		}
		reviewed[folder] = true
		v, err := r.Load(r.query, folder)
		if err != nil {
			return err
		}
		below, _ := pattern.Under(folder, r.project)
		r.add(between(v, r), below, "")
	}
	return nil
}

// settingsFolder returns the folder to which a file gives settings, or "".
func settingsFolder(name string) string {
	for _, mark := range []string{"/.claude/", "/.mcp.json/", "/.claude-plugin/"} {
		if i := strings.LastIndex(name+"/", mark); i >= 0 {
			return name[:i]
		}
	}
	return ""
}

func (r *repository) add(findings []Finding, folder, launch string) {
	for _, f := range findings {
		key := listing{f.At, f.Old, f.Kind, f.Direction, f.Severity, f.Term.Name}
		if f.Term.Name != "" {
			key.at.Column = 0
		}
		if f.Folder, f.Launch = folder, launch; !r.listed[key] {
			r.findings, r.listed[key] = append(r.findings, f), f.At.File != ""
		}
	}
}

// unexamined reports a whole file, with a clause that says why.
func (r *repository) unexamined(file, why string) {
	f := unexamined(compare.Origin{At: rules.Position{File: r.place.Native(file), Line: 1}})
	f.Why = why
	r.add([]Finding{f}, "", "")
}

// leftovers reports the changed files that concern the client, and that nothing has judged.
func (r *repository) leftovers() {
	hookFolders := map[string]bool{}
	for script := range r.isRun {
		if folder := hookFolder(script); pattern.IsUnder(folder, r.Root) {
			hookFolders[folder] = true
		}
	}
	for _, name := range r.changed {
		c, isAsked := r.Changes[name], r.query.From == "" && pattern.IsUnder(name, r.project)
		switch role, hidden := r.roleOf(name), r.Hidden(name); {
		case hidden != "" && (c.WasRead() || isAsked && settingsFolder(name) != ""):
			r.unexamined(name, hidden)
		case !isAsked || c.IsGone():
		case role == loaded && !c.WasRead() && len(r.query.Launch.Args) == 0:
			r.unexamined(name, "it is named like a file of the client's, and no session here loads it")
		case role != program && role != data, r.isRun[name], c.WasRead():
		case hookFolders[hookFolder(name)]:
			r.unexamined(name, "it lies among the scripts of hooks, which may use it")
		case r.isHinted(name):
			r.unexamined(name, "something that the settings run names it, or its folder")
		}
	}
}

// hookFolder returns the outermost folder named hooks that holds a file, or "".
func hookFolder(name string) string {
	if above, _, found := strings.Cut(name, "/hooks/"); found {
		return above + "/hooks"
	}
	return ""
}

// strayFiles lists the changed files that hold settings or servers, and that no session has loaded.
func (r *repository) strayFiles() []string {
	holdsSettings := func(text string) bool {
		found := gjson.GetMany(text, "permissions", "hooks", "sandbox", "mcpServers", "env", "enabledPlugins", "apiKeyHelper")
		return slices.ContainsFunc(found, func(value gjson.Result) bool { return value.Exists() && !value.IsArray() })
	}
	return slices.DeleteFunc(slices.Clone(r.changed), func(name string) bool {
		isStray := path.Ext(name) == ".json" && r.roleOf(name) == data && !r.Changes[name].WasRead()
		return !isStray || !holdsSettings(r.Text(name)) && !holdsSettings(r.OldText(name))
	})
}

// modules lists the changed programs from which another may import its options.
func (r *repository) modules() []string {
	return slices.DeleteFunc(slices.Clone(r.changed), func(name string) bool {
		isCode := r.roleOf(name) == program && r.Changes[name].IsFile() && !workflow.IsWorkflow(name)
		return !isCode || !workflow.MayHoldOptions(r.Text(name))
	})
}
