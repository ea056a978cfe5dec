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

// ownFolders is what no [Change] moves among the client's folders. Each file of a call is held against them.
type ownFolders struct {
	realConfig string   // Where the configuration folder's links end.
	sessions   string   // The start folder's transcripts.
	agentNotes []string // The agents' memory.
	notes      []string // That, and the project's memory in its default places.
}

func (p *Policy) findOwnFolders() *ownFolders {
	place := &p.setup.Place
	sessionsOf := func(dir string) string {
		name := place.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME")
		if name == "" || place.Getenv("CLAUDE_CONFIG_DIR") == "" {
			name = place.Slug(dir)
		}
		return path.Join(place.ConfigDir, "projects", name)
	}
	own := &ownFolders{
		realConfig: p.TargetAt(place.ConfigDir).Real(), sessions: sessionsOf(place.Dir),
		agentNotes: []string{place.Dir + "/.claude/agent-memory", place.Dir + "/.claude/agent-memory-local", place.ConfigDir + "/agent-memory"},
	}
	own.notes = slices.Concat(own.agentNotes, []string{own.sessions + "/memory", sessionsOf(cmp.Or(place.MainRoot, place.Dir)) + "/memory"})
	return own
}

// AsConfigured spells a path through the configuration folder, if it lies where that folder's link
// leads, as it does for people who keep ~/.claude among their dotfiles.
func (p *Policy) AsConfigured(name string) string {
	config := p.setup.Place.ConfigDir
	if rest, ok := pattern.Under(name, p.own().realConfig); ok && config != "" {
		return path.Join(config, rest)
	}
	return name
}

// SessionFolder returns the folder that holds the transcripts of sessions that start here.
func (p *Policy) SessionFolder() string { return p.own().sessions }

// MemoryFolders lists where the model keeps its notes, for the project and for agents. They keep
// their standing even while auto memory is off. Callers must not change the list.
func (p *Policy) MemoryFolders() []string {
	place := &p.setup.Place
	if chosen := p.Value(keyMemoryDirectory).Text; chosen != "" {
		if folder := place.Abs(chosen); folder == place.AbsFrom("/nowhere", chosen) && folder != place.Home && folder != "/" { // It is absolute.
			return slices.Concat(p.own().agentNotes, []string{folder})
		}
	}
	return p.own().notes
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
