// Package theme names the colours by role, and gives each verdict its mark and its words.
//
// Colour only ever repeats what a mark or a word already says.
package theme

import (
	"os"
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// Role is what a piece of text is for.
type Role uint8

// The roles.
const (
	Plain    Role = iota
	Strong        // A heading, or what must be read first.
	Muted         // Secondary text: places, hints.
	Faint         // Lines and borders.
	Accent        // Keys, the prompt, what has the focus.
	Good          // Allow.
	Bad           // Deny, and errors.
	Warn          // Ask, warnings and what-ifs.
	Unsure        // The classifier.
	Struck        // A rule that lost, or is not in effect.
	Wildcard      // A * and what it consumed.
	Mismatch      // Where a rule and a call part.
	Cursor
	GoodLoud
	BadLoud
	WarnLoud
	UnsureLoud
	AccentLoud
	GoodBadge
	BadBadge
	WarnBadge
	UnsureBadge
	AccentBadge
	roles
)

// Background is what is known of the terminal's background.
type Background uint8

// The backgrounds. Unknown gets middle tones, which can be read on either.
const (
	Unknown Background = iota
	Dark
	Light
)

// shade is a colour for each background, of the 256, and then for a terminal that has only 16.
type shade [4]uint8

const sixteen = 3

var (
	grey   = shade{244, 247, 241, 8}
	dim    = shade{244, 240, 248, 8}
	blue   = shade{32, 75, 26, 6}
	green  = shade{28, 78, 28, 2}
	red    = shade{167, 203, 160, 1}
	amber  = shade{136, 221, 130, 3}
	violet = shade{98, 141, 91, 5}
	teal   = shade{30, 80, 30, 6}
)

// Look says how much the terminal can show.
type Look struct {
	Colors     colorprofile.Profile // With ASCII there is still bold, underline and reverse video.
	Background Background
}

// Detect works out the look of standard output from the environment alone.
func Detect() Look {
	var look Look
	if term.IsTerminal(os.Stdout.Fd()) {
		look.Colors = colorprofile.Env(os.Environ()) // Here, colorprofile.Detect would run tmux.
	} else {
		look.Colors = colorprofile.Detect(nil, os.Environ())
	}
	if look.Colors == colorprofile.ASCII {
		look.Colors = colorprofile.NoTTY // NO_COLOR asks for plain text.
	}
	hint := os.Getenv("COLORFGBG")
	switch hint[strings.LastIndexByte(hint, ';')+1:] {
	case "0", "8":
		look.Background = Dark
	case "7", "15":
		look.Background = Light
	}
	return look
}

// brush is what goes before and after a role's text.
type brush struct{ before, after string }

var current atomic.Pointer[[roles]brush]

// Use makes all later painting take this look. Without it, the look is that of [Detect].
func Use(look Look) {
	if look.Colors <= colorprofile.NoTTY { // Plain text: a script's check need not pay for styles.
		current.Store(new([roles]brush))
		return
	}
	var brushes [roles]brush
	for role := range roles {
		if style := look.style(role); len(style) > 0 {
			brushes[role] = brush{style.String(), ansi.ResetStyle}
		}
	}
	current.Store(&brushes)
}

func (l Look) style(role Role) ansi.Style {
	var base ansi.Style
	in := func(s shade) ansi.Style {
		switch l.Colors {
		case colorprofile.ASCII:
			return base
		case colorprofile.ANSI:
			return base.ForegroundColor(ansi.BasicColor(s[sixteen]))
		default:
			return base.ForegroundColor(ansi.IndexedColor(s[l.Background]))
		}
	}
	switch role {
	case Strong:
		return base.Bold()
	case Muted:
		return in(grey)
	case Faint:
		return in(dim)
	case Accent:
		return in(blue)
	case Good:
		return in(green)
	case Bad:
		return in(red)
	case Warn:
		return in(amber)
	case Unsure:
		return in(violet)
	case Struck:
		return in(grey).Strikethrough(true)
	case Wildcard:
		return in(teal).Bold()
	case Mismatch:
		return in(amber).Underline(true)
	case Cursor:
		return base.Reverse(true)
	case GoodLoud, BadLoud, WarnLoud, UnsureLoud, AccentLoud:
		return in([...]shade{green, red, amber, violet, blue}[role-GoodLoud]).Bold()
	case GoodBadge, BadBadge, WarnBadge, UnsureBadge, AccentBadge:
		return in([...]shade{green, red, amber, violet, blue}[role-GoodBadge]).Reverse(true).Bold()
	default:
		return base
	}
}

// Paint gives one line of text the role's look. The text must be safe, and not painted already.
func (r Role) Paint(text string) string {
	if text == "" {
		return ""
	}
	if current.Load() == nil {
		Use(Detect())
	}
	b := current.Load()[r]
	return b.before + text + b.after
}
