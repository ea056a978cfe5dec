// Package tui is the explorer's one bubbletea model. It holds the session, draws the header and the
// footer around the view in front, and does all that views ask for by message.
package tui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/settings"
	"gatewalk/ui/theme"
)

// Options says what the app opens on.
type Options struct {
	Host    settings.Host
	Query   settings.Query
	Example string  // Names a set-up that is not on disk, such as demo.Name.
	View    string  // The title of the first view; Explore if empty.
	Call    string  // Typed already in Explore.
	First   tea.Msg // Sent to the views as the app starts, if not nil.
}

// Run shows the app on the terminal until the user quits.
func Run(options Options) error {
	m, err := New(options)
	if err != nil {
		return err
	}
	m.look = theme.Detect()
	m.look.Attributes = true
	theme.Use(m.look)

	program := tea.NewProgram(newScreen(m, os.Stdout), tea.WithAltScreen(), tea.WithFPS(1))
	watcher := newWatcher(func() { program.Send(filesChanged{}) })
	defer watcher.close()
	m.watch, m.terminal = watcher.follow, os.Stdout

	// bubbletea restores the terminal on an interrupt and on SIGTERM, but not on a hangup.
	hungUp, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	context.AfterFunc(hungUp, program.Quit)

	_, err = program.Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}
