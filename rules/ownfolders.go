package rules

import (
	"cmp"
	"path"
	"slices"

	"gatewalk/rules/pattern"
)

// The settings that move the client's own folders.
const (
	keyMemoryDirectory Key = "autoMemoryDirectory"
	keyPlansDirectory  Key = "plansDirectory"
)

// SessionFolder returns the folder that holds the transcripts of sessions that start in dir.
func (p *Policy) SessionFolder(dir string) string {
	place := &p.setup.Place
	name := place.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME")
	if name == "" || place.Getenv("CLAUDE_CONFIG_DIR") == "" {
		name = place.Slug(dir)
	}
	return path.Join(place.ConfigDir, "projects", name)
}

// MemoryFolders lists where the model keeps its notes, for the project and for agents. They keep
// their standing even while auto memory is off.
func (p *Policy) MemoryFolders() []string {
	place := &p.setup.Place
	folders := []string{place.Dir + "/.claude/agent-memory", place.Dir + "/.claude/agent-memory-local", place.ConfigDir + "/agent-memory"}
	chosen := p.Value(keyMemoryDirectory).Text
	if folder := place.Abs(chosen); folder == place.AbsFrom("/nowhere", chosen) && folder != place.Home && folder != "/" { // It is absolute.
		return append(folders, folder)
	}
	return append(folders, p.SessionFolder(place.Dir)+"/memory", p.SessionFolder(cmp.Or(place.MainRoot, place.Dir))+"/memory")
}

// PlansFolder returns the folder in which plan mode keeps its plans.
func (p *Policy) PlansFolder() string {
	if chosen := p.Value(keyPlansDirectory).Text; chosen != "" && p.dirs[0].Holds(p.setup.Place.Abs(chosen)) {
		return p.setup.Place.Abs(chosen)
	}
	return path.Join(p.setup.Place.ConfigDir, "plans")
}

// ConfiguresClient reports whether the client loads settings, servers or a plugin from a path.
func (p *Policy) ConfiguresClient(absolute string) bool {
	return p.setup.ConfigPaths != nil && slices.ContainsFunc(p.setup.ConfigPaths(), func(loaded string) bool {
		return pattern.IsUnder(absolute, loaded)
	})
}
