package tui

import (
	"io"
	"runtime/debug"
	"strings"
	"time"

	"gatewalk/ui/layout"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// screen writes each frame as soon as it is drawn.
//
// bubbletea's own renderer polls for frames. At its usual 60 times a second, that delays a
// keystroke by up to 16 ms and takes most of a percent of a core at rest. So it is slowed to once a
// second and given only the first line, which it may paint again without harm. It still sets the
// terminal up and restores it.
type screen struct {
	*Model
	out   io.Writer
	sized bool
	lines []string // What the terminal shows.

	atRest *time.Timer
}

// restAfter is the quiet after which the memory that loading and typing churned is given back, once.
const restAfter = 2 * time.Second

func newScreen(m *Model, out io.Writer) *screen {
	return &screen{Model: m, out: out, atRest: time.AfterFunc(restAfter, debug.FreeOSMemory)}
}

func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg.(type) {
	case tea.WindowSizeMsg:
		s.sized, s.lines = true, nil
	case editorClosed:
		s.lines = nil
	}
	s.atRest.Reset(restAfter)
	return s, s.update(msg)
}

func (s *screen) View() string {
	if !s.sized {
		return ""
	}
	lines := s.frame()
	var changes strings.Builder
	for i, line := range lines {
		if i < len(s.lines) && line == s.lines[i] {
			continue
		}
		changes.WriteString(ansi.CursorPosition(1, i+1) + line)
		if layout.Width(line) < s.width {
			changes.WriteString(ansi.EraseLineRight)
		}
	}
	if s.lines = lines; changes.Len() > 0 {
		// Wrapping is off, in case the terminal takes some character for wider than we do. If the
		// terminal is gone, reading from it ends the program.
		_, _ = io.WriteString(s.out, ansi.ResetModeAutoWrap+changes.String()+ansi.SetModeAutoWrap)
	}
	return lines[0]
}
