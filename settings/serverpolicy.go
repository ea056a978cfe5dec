package settings

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
)

// listEntry is one entry of allowedMcpServers or deniedMcpServers.
type listEntry struct {
	*node
	holder *document
}

// serverList merges a list of servers over all settings. isSet tells an empty list from none.
func (l *loader) serverList(key string) (entries []listEntry, isSet bool) {
	managedOnly := key == "allowedMcpServers" && l.managed("allowManagedMcpServersOnly").isTrue()
	for _, d := range l.settings {
		if value := d.setting(key); value.is(aList) && (!managedOnly || d.Scope == rules.Managed) {
			isSet = true
			for entry := range value.written() {
				entries = append(entries, listEntry{entry, d})
			}
		}
	}
	return entries, isSet
}

// serverPolicy says why the allowed and denied lists keep a server out, or "" if they admit it.
func (l *loader) serverPolicy(s *server) string {
	denied, _ := l.serverList("deniedMcpServers")
	for _, entry := range denied {
		if entry.member("serverName").str() == s.Name || l.namesEndpoint(entry, s) {
			return "deniedMcpServers at " + entry.holder.where(l.place, entry.node) + " names it"
		}
	}
	allowed, isSet := l.serverList("allowedMcpServers")
	if !isSet || s.Source.Scope == rules.Managed && s.Source.Plugin == "" {
		return ""
	}
	// A name counts only while no entry identifies a server of this sort by what it runs.
	stricter := "serverUrl"
	if s.command != nil {
		stricter = "serverCommand"
	}
	byName := !slices.ContainsFunc(allowed, func(entry listEntry) bool { return entry.member(stricter) != nil })
	if slices.ContainsFunc(allowed, func(entry listEntry) bool {
		return byName && entry.member("serverName").str() == s.Name || l.namesEndpoint(entry, s)
	}) {
		return ""
	}
	value, holder := l.setting("allowedMcpServers")
	why := "allowedMcpServers at " + holder.where(l.place, value) + " does not list it"
	if !byName {
		why += " by " + stricter
	}
	return why
}

func (l *loader) namesEndpoint(entry listEntry, s *server) bool {
	if s.command != nil {
		return slices.Equal(l.expand(entry.member("serverCommand").texts()), s.command)
	}
	return slices.ContainsFunc(l.expand(entry.member("serverUrl").texts()), func(pattern string) bool { return matchesURL(pattern, s.url) })
}

// matchesURL matches a serverUrl pattern. A * in its host cannot reach into the path.
func matchesURL(pattern, url string) bool {
	wantOrigin, wantPath := splitURL(pattern)
	origin, path := splitURL(url)
	if anyPort, ok := strings.CutSuffix(wantOrigin, ":*"); ok && rules.MatchWildcard(anyPort, origin) {
		wantOrigin = anyPort
	}
	return rules.MatchWildcard(wantOrigin, origin) && (wantPath == "" || rules.MatchWildcard(wantPath, cmp.Or(path, "/")))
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

// expand fills in ${NAME} and ${NAME:-default}. A variable that is not set stays as written.
func (l *loader) expand(words []string) []string {
	for i, word := range words {
		var expanded strings.Builder
		for {
			before, after, opens := strings.Cut(word, "${")
			reference, rest, closes := strings.Cut(after, "}")
			if !opens || !closes {
				break
			}
			name, fallback, hasFallback := strings.Cut(reference, ":-")
			if !hasFallback {
				fallback = "${" + reference + "}"
			}
			expanded.WriteString(before + cmp.Or(l.variable(name), fallback))
			word = rest
		}
		words[i] = expanded.String() + word
	}
	return words
}
