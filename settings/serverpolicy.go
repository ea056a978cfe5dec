package settings

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/settings/internal/parsed"
)

// listEntry is one entry of allowedMcpServers or deniedMcpServers. It has a name, a command or a URL.
type listEntry struct {
	name    string
	command []string
	url     string
	holder  *document
	offset  int
}

// serverLists is the allowed and the denied servers, merged over all settings.
type serverLists struct {
	place           rules.Place
	allowed, denied []listEntry
	allowedAt       string // Where the strongest allowed list stands; empty if there is none.
}

func (l *loader) serverLists() serverLists {
	lists := serverLists{place: l.place}
	entries := func(d *document, value *parsed.Node) (entries []listEntry) {
		for entry := range value.Written() {
			entries = append(entries, listEntry{
				name: entry.Member("serverName").Str(), command: l.expand(entry.Member("serverCommand").Texts()...),
				url: l.expand(entry.Member("serverUrl").Str())[0], holder: d, offset: entry.Offset,
			})
		}
		return entries
	}
	for value, d := range l.values("deniedMcpServers") {
		lists.denied = append(lists.denied, entries(d, value)...)
	}
	for value, d := range l.values("allowedMcpServers") {
		lists.allowed = append(lists.allowed, entries(d, value)...)
		lists.allowedAt = cmp.Or(lists.allowedAt, d.where(l.place, value.Offset))
	}
	return lists
}

// keepOut says why the lists keep a server out, or "" if they admit it.
func (lists serverLists) keepOut(s *server) string {
	for _, entry := range lists.denied {
		if entry.name == s.Name || entry.namesEndpoint(s) {
			return "deniedMcpServers at " + entry.holder.where(lists.place, entry.offset) + " names it"
		}
	}
	if lists.allowedAt == "" || s.Source.Scope == rules.Managed && s.Source.Plugin == "" {
		return ""
	}
	// A name counts only while no entry identifies a server of this sort by what it runs.
	var stricter string
	if s.command != nil && slices.ContainsFunc(lists.allowed, func(e listEntry) bool { return e.command != nil }) {
		stricter = " by serverCommand"
	} else if s.command == nil && lists.allowURLs() {
		stricter = " by serverUrl"
	}
	admits := func(e listEntry) bool { return stricter == "" && e.name == s.Name || e.namesEndpoint(s) }
	if slices.ContainsFunc(lists.allowed, admits) {
		return ""
	}
	return "allowedMcpServers at " + lists.allowedAt + " does not list it" + stricter
}

func (lists serverLists) allowURLs() bool {
	return slices.ContainsFunc(lists.allowed, func(e listEntry) bool { return e.url != "" })
}

// admitConnectors reports whether a claude.ai connector can pass. Only its URL can allow it.
func (lists serverLists) admitConnectors() bool { return lists.allowedAt == "" || lists.allowURLs() }

func (e listEntry) namesEndpoint(s *server) bool {
	if s.command != nil {
		return slices.Equal(e.command, s.command)
	}
	return e.url != "" && matchesURL(e.url, s.url)
}

// matchesURL matches a serverUrl pattern. A * in its host cannot reach into the path.
func matchesURL(written, url string) bool {
	wantOrigin, wantPath := splitURL(written)
	origin, path := splitURL(url)
	if anyPort, ok := strings.CutSuffix(wantOrigin, ":*"); ok && pattern.MatchWildcard(anyPort, origin) {
		wantOrigin = anyPort
	}
	hasPath := wantPath == "" || pattern.MatchWildcard(wantPath, cmp.Or(path, "/"))
	return hasPath && pattern.MatchWildcard(wantOrigin, origin)
}

func splitURL(url string) (origin, path string) {
	start := 0
	if i := strings.Index(url, "://"); i >= 0 {
		start = i + len("://")
	}
	if i := strings.IndexAny(url[start:], "/?#"); i >= 0 {
		url, path = url[:start+i], url[start+i:]
	}
	return strings.TrimSuffix(strings.ToLower(url), "."), path
}

var variableReference = pattern.Regexp(`\$\{[^}]*\}`)

// expand fills in ${NAME} and ${NAME:-default}. A variable that is not set stays as written.
func (l *loader) expand(words ...string) []string {
	for i, word := range words {
		words[i] = variableReference().ReplaceAllStringFunc(word, func(written string) string {
			name, fallback, hasFallback := strings.Cut(written[len("${"):len(written)-len("}")], ":-")
			if !hasFallback {
				fallback = written
			}
			return cmp.Or(l.variable(name), fallback)
		})
	}
	return words
}
