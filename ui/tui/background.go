package tui

import (
	"io"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"gatewalk/ui/theme"
)

// askBackground asks the terminal for its background colour, and does not wait. Until an answer
// comes, if one ever does, the colours are those that suit any background.
func (m *Model) askBackground() tea.Cmd {
	// The Windows console delivers keys as events, among which an answer cannot be told apart.
	if m.terminal == nil || m.look.Colors == termenv.Ascii || m.look.Colors == termenv.ANSI || runtime.GOOS == "windows" {
		return nil
	}
	terminal := m.terminal
	m.reply.awaited = true
	return func() tea.Msg {
		_, _ = io.WriteString(terminal, ansi.RequestBackgroundColor) // Without it there is just no answer.
		return nil
	}
}

// backgroundReply gathers the answer, which bubbletea takes for keys: alt+], then the text
// "11;rgb:ffff/ffff/ffff", then ctrl+g or alt+\.
type backgroundReply struct {
	awaited, open bool
	text          string
}

const replyStart = "11;"

// takeReply reports whether a key was part of the answer.
func (m *Model) takeReply(msg tea.KeyMsg) bool {
	r := &m.reply
	switch {
	case !r.open:
		r.open = r.awaited && msg.String() == "alt+]"
		return r.open
	case msg.Type == tea.KeyRunes && !msg.Alt:
		r.text += string(msg.Runes)
		if !strings.HasPrefix(r.text, replyStart) && !strings.HasPrefix(replyStart, r.text) {
			*r = backgroundReply{awaited: true} // The user pressed alt+], and is typing on.
		}
		return r.open
	}
	if color := ansi.XParseColor(strings.TrimPrefix(r.text, replyStart)); color != nil {
		m.look.Background = theme.Dark
		if red, green, blue, _ := color.RGBA(); 299*red+587*green+114*blue > 500*0xffff {
			m.look.Background = theme.Light
		}
		theme.Use(m.look)
	}
	*r = backgroundReply{}
	return msg.Type == tea.KeyCtrlG || msg.String() == `alt+\`
}
