package settings

import (
	"fmt"
	"strings"
	"testing"

	"gatewalk/rules"
)

func TestACacheChangesNoPolicy(t *testing.T) {
	host := machine(tree{
		managedPath: denying("Managed"), userPath: denying("User"), "/draft.json": denying("Draft"),
		"/a/.claude/settings.json": `{"permissions": {"allow": ["A"]}}`, "/b/.claude/settings.json": `{"permissions": {"allow": ["B"]}}`,
		home + "/.claude.json": `{"mcpServers": {"all": {"command": "x"}, "broken": {}}, "projects": {
			"/a": {"hasTrustDialogAccepted": true, "mcpServers": {"own": {"command": "x"}}},
			"/b": {"allowedTools": ["Old"]}}}`,
	})
	describe := func(p *rules.Policy) string {
		var text strings.Builder
		fmt.Fprintln(&text, active(p), p.Place().Trusted)
		for _, source := range p.Sources() {
			fmt.Fprintln(&text, source.File, source.State, len(source.Rules), source.Faults)
		}
		for _, server := range p.Servers() {
			fmt.Fprintln(&text, server.Name, server.At, server.Off)
		}
		return text.String()
	}
	cache := new(Cache)
	for _, host.Dir = range []string{"/a", "/b", "/c", "/a"} {
		for _, draft := range []string{"", "/draft.json"} {
			for _, args := range [][]string{nil, {"--setting-sources", "project"}} {
				want := describe(load(t, host, Query{Managed: draft}, args...))
				expect(t, host.Dir, describe(load(t, host, Query{Managed: draft, Cache: cache}, args...)), want)
			}
		}
	}
}
