package gates

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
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
			"projects/"+place.Slug(place.Dir)+"/memory", "projects/"+place.Slug(cmp.Or(place.Root, place.Dir))+"/memory")
}

// isSessionFile reports whether a path is among the project's transcripts, memory or scratch files.
func (w *walk) isSessionFile(name string) bool {
	slug := w.Place().Slug(w.Place().Dir)
	return w.isScratch(name, slug) || w.isMemory(name) || isBelow(name, w.Place().ConfigDir, "projects/"+slug)
}

// isScratch reports whether a path lies in the project's part of the client's temporary folder.
func (w *walk) isScratch(name, slug string) bool {
	switch place := w.Place(); place.OS {
	case "windows": // It shortens the name there (windows/more-spellings).
		sum := sha256.Sum256([]byte(strings.ToLower(slug)))
		return isBelow(name, place.TempDir, hex.EncodeToString(sum[:8]))
	case "darwin":
		name = strings.TrimPrefix(name, "/private")
	}
	scratch, ok := strings.CutPrefix(name, "/tmp/claude-")
	return ok && isBelow(strings.TrimLeft(scratch, "0123456789"), "/", slug)
}

// readsFreely reports whether a target is one of the client's own files, which it reads unasked.
func (w *walk) readsFreely(t rules.Target) bool {
	return !w.respellsDrive(t) && t.All(func(name string) bool {
		return w.isSessionFile(name) || isBelow(name, w.Place().ConfigDir, readableState...)
	})
}

// writesFreely reports whether a target is one that the client writes unasked, protected or not.
func (w *walk) writesFreely(t rules.Target) bool {
	return !w.respellsDrive(t) && t.All(func(name string) bool {
		return strings.HasSuffix(name, ".md") && w.isMemory(name) ||
			w.Mode().Mode != rules.Plan && isBelow(name, w.Place().Dir, ".claude/launch.json")
	})
}

// neverWrites reports whether a target is state that the client lets no tool change.
func (w *walk) neverWrites(t rules.Target) bool {
	return !t.All(func(name string) bool {
		return !isBelow(strings.ToLower(name), strings.ToLower(w.Place().ConfigDir), unwritableState...)
	})
}
