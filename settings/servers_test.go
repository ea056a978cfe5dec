package settings

import (
	"strings"
	"testing"

	"gatewalk/rules"
)

func TestServerURLPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, url string
		want         bool
	}{
		{"https://mcp.example.com/*", "https://MCP.example.com./api", true},
		{"https://mcp.example.com/*", "https://mcp.example.com", true},
		{"https://mcp.example.com", "https://mcp.example.com/any", true},
		{"https://mcp.example.com/API", "https://mcp.example.com/api", false},
		{"https://*.example.com/*", "https://a.b.example.com/x", true},
		{"https://*.example.com/*", "https://evil.test/.example.com/x", false},
		{"http://localhost:*/*", "http://localhost:8080/mcp", true},
		{"*://example.com/*", "http://example.com/", true},
	} {
		expect(t, c.pattern+" on "+c.url, matchesURL(c.pattern, c.url), c.want)
	}
}

func TestARemoteServerMustMatchByURLOnceOneIsListed(t *testing.T) {
	p := load(t, machine(tree{
		managedPath: `{"allowedMcpServers": [{"serverName": "named"}, {"serverUrl": "https://*.example.com/*"}]}`,
		project + "/.mcp.json": `{"mcpServers": {"named": {"type": "http", "url": "https://other.test/"},
			"listed": {"type": "http", "url": "https://${TEAM:-a}.example.com/mcp"}}}`,
	}), Query{}, "-p")
	expect(t, "named", p.Offer("mcp__named__x").Offered(), false)
	expect(t, "listed", p.Offer("mcp__listed__x").Offered(), true)
}

func TestApproval(t *testing.T) {
	files := tree{project + "/.mcp.json": `{"mcpServers": {"a": {"command": "a"}}}`}
	expect(t, "on a terminal", load(t, machine(files), Query{}).Servers()[0].Unapproved, true)
	expect(t, "under -p", load(t, machine(files), Query{}, "-p").Servers()[0].Unapproved, false)
	files[projectPath] = `{"enableAllProjectMcpServers": true}`
	expect(t, "approved", load(t, machine(files), Query{}).Servers()[0].Unapproved, false)
	expect(t, "by an untrusted folder", load(t, machine(files), Query{Trust: new(false)}).Servers()[0].Unapproved, true)
}

func TestConnectors(t *testing.T) {
	const exclusive = "/etc/claude-code/managed-mcp.json"
	for _, c := range []struct {
		files tree
		args  string
		want  bool
	}{
		{nil, "", true},
		{nil, "--strict-mcp-config", false},
		{nil, "--bare", false},
		{nil, "--disallowedTools mcp__*", false},
		{tree{projectPath: `{"disableClaudeAiConnectors": true}`}, "", false},
		{tree{userPath: `{"env": {"ENABLE_CLAUDEAI_MCP_SERVERS": "false"}}`}, "", false},
		{tree{exclusive: `{"mcpServers": {}}`}, "", false},
		{tree{exclusive: `{"mcpServers": {}}`, managedPath: `{"allowAllClaudeAiMcps": true}`}, "", true},
	} {
		if got := load(t, machine(c.files), Query{}, strings.Fields(c.args)...).OffersConnectors(); got != c.want {
			t.Errorf("%v %s: connectors %v", c.files, c.args, got)
		}
	}
	p := load(t, machine(tree{userPath: `{"deniedMcpServers": [{"serverName": "claude.ai Slack"}]}`}), Query{})
	expect(t, "a denied connector", verdict(t, p, "mcp__claude_ai_Slack__post"), rules.Hidden)
	expect(t, "another", p.Offer("mcp__claude_ai_Gmail__send").Offered(), true)
}
