package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"gatewalk/rules/pattern"
)

// What the client keeps in its configuration folder, and treats specially.
var (
	readableState   = []string{"tasks", "teams", "agent-memory"}
	unwritableState = []string{"jobs", "shell-snapshots", "session-env", "daemon", ".credentials.json"}
	// instructions still prompt, instead of being refused, when outside reads are blocked.
	instructions = []string{"CLAUDE.md", "skills", "agents", "rules", "commands", "plugins"}
)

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

func isBelow(name, dir string, entries ...string) bool {
	rest, ok := pattern.Under(name, dir)
	return ok && slices.ContainsFunc(entries, func(entry string) bool {
		_, below := pattern.Under(rest, entry)
		return below
	})
}

// isMemory reports whether a path lies in the memory that the model keeps for the project or an agent.
func (p *Policy) isMemory(name string) bool {
	if !strings.Contains(name, "memory") {
		return false
	}
	place := &p.setup.Place
	return isBelow(name, place.Dir, ".claude/agent-memory", ".claude/agent-memory-local") ||
		isBelow(name, place.ConfigDir, "agent-memory",
			"projects/"+ProjectSlug(place.Dir)+"/memory", "projects/"+ProjectSlug(cmp.Or(place.Root, place.Dir))+"/memory")
}

// isSessionFile reports whether a path is among the project's transcripts, memory or scratch files.
func (p *Policy) isSessionFile(name string) bool {
	slug := ProjectSlug(p.setup.Place.Dir)
	if scratch, ok := strings.CutPrefix(name, "/tmp/claude-"); ok {
		return isBelow(strings.TrimLeft(scratch, "0123456789"), "/", slug)
	}
	return p.isMemory(name) || isBelow(name, p.setup.Place.ConfigDir, "projects/"+slug)
}

// readsFreely reports whether a target is one of the client's own files, which it reads unasked.
func (p *Policy) readsFreely(t target) bool {
	return t.all(func(name string) bool {
		return p.isSessionFile(name) || isBelow(name, p.setup.Place.ConfigDir, readableState...)
	})
}

// writesFreely reports whether a target is one that the client writes unasked, protected or not.
func (p *Policy) writesFreely(t target) bool {
	return t.all(func(name string) bool {
		return strings.HasSuffix(name, ".md") && p.isMemory(name) ||
			p.mode.Mode != Plan && isBelow(name, p.setup.Place.Dir, ".claude/launch.json")
	})
}

// neverWrites reports whether a target is state that the client lets no tool change.
func (p *Policy) neverWrites(t target) bool {
	return !t.all(func(name string) bool { return !isBelow(name, p.setup.Place.ConfigDir, unwritableState...) })
}
