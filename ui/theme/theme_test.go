package theme

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"gatewalk/rules"
)

func TestLooks(t *testing.T) {
	for _, c := range []struct {
		look       Look
		role       Role
		has, lacks string
	}{
		{Look{Colors: colorprofile.NoTTY}, BadBadge, "x", "\x1b"},
		{Look{Colors: colorprofile.ASCII}, Bad, "x", "\x1b"},
		{Look{Colors: colorprofile.ASCII}, Cursor, "\x1b[7m", "38;"},
		{Look{Colors: colorprofile.ANSI}, Bad, "\x1b[31m", "38;"},
		{Look{Colors: colorprofile.TrueColor, Background: Dark}, Warn, "38;5;221", "130"},
		{Look{Colors: colorprofile.ANSI256, Background: Light}, Warn, "38;5;130", "221"},
	} {
		Use(c.look)
		if got := c.role.Paint("x"); !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) || ansi.Strip(got) != "x" {
			t.Errorf("%+v paints role %d as %q", c.look, c.role, got)
		}
	}
}

func TestVerdictsDifferWithoutColour(t *testing.T) {
	seen := map[string]bool{}
	for _, verdict := range []rules.Verdict{"", rules.Hidden, rules.Deny, rules.Ask, rules.Classifier, rules.Allow} {
		if seen[Mark(verdict)] || seen[Word(verdict)] || ansi.StringWidth(Mark(verdict)) != 1 {
			t.Errorf("%q has no mark or word of its own", verdict)
		}
		seen[Mark(verdict)], seen[Word(verdict)] = true, true
	}
}
