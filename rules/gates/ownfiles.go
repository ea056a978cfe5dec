package gates

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// What the client keeps in its configuration folder, and treats specially.
var (
	readableState   = []string{"tasks", "teams", "agent-memory"}
	unwritableState = []string{"jobs", "shell-snapshots", "session-env", "daemon", ".credentials.json"}
	// instructions still prompt, instead of being refused, when outside reads are blocked.
	instructions = []string{"CLAUDE.md", "skills", "agents", "rules", "commands", "plugins"}
)

func isBelow(name, dir string, entries ...string) bool {
	rest, ok := pattern.Under(name, dir)
	return ok && slices.ContainsFunc(entries, func(entry string) bool {
		_, below := pattern.Under(rest, entry)
		return below
	})
}

// isMemory reports whether a path lies in the memory that the model keeps for the project or an agent.
func (w *walk) isMemory(name string) bool {
	if !strings.Contains(name, "memory") {
		return false
	}
	place := w.Place()
	return isBelow(name, place.Dir, ".claude/agent-memory", ".claude/agent-memory-local") ||
		isBelow(name, place.ConfigDir, "agent-memory",
			"projects/"+rules.ProjectSlug(place.Dir)+"/memory", "projects/"+rules.ProjectSlug(cmp.Or(place.Root, place.Dir))+"/memory")
}

// isSessionFile reports whether a path is among the project's transcripts, memory or scratch files.
func (w *walk) isSessionFile(name string) bool {
	slug := rules.ProjectSlug(w.Place().Dir)
	if scratch, ok := strings.CutPrefix(name, "/tmp/claude-"); ok {
		return isBelow(strings.TrimLeft(scratch, "0123456789"), "/", slug)
	}
	return w.isMemory(name) || isBelow(name, w.Place().ConfigDir, "projects/"+slug)
}

// readsFreely reports whether a target is one of the client's own files, which it reads unasked.
func (w *walk) readsFreely(t rules.Target) bool {
	return t.All(func(name string) bool {
		return w.isSessionFile(name) || isBelow(name, w.Place().ConfigDir, readableState...)
	})
}

// writesFreely reports whether a target is one that the client writes unasked, protected or not.
func (w *walk) writesFreely(t rules.Target) bool {
	return t.All(func(name string) bool {
		return strings.HasSuffix(name, ".md") && w.isMemory(name) ||
			w.Mode().Mode != rules.Plan && isBelow(name, w.Place().Dir, ".claude/launch.json")
	})
}

// neverWrites reports whether a target is state that the client lets no tool change.
func (w *walk) neverWrites(t rules.Target) bool {
	return !t.All(func(name string) bool { return !isBelow(name, w.Place().ConfigDir, unwritableState...) })
}
