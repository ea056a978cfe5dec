//go:build unix

package tui

import (
	"io"
	"os"
	"os/signal"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"
)

// suspend gives the terminal back and stops the job. It stands in for [tea.Suspend], which stops
// by SIGTSTP: a Go program that has once caught that signal is never again stopped by it.
func suspend() tea.Cmd { return tea.Exec(stopJob{}, nil) }

// suspendOnSignal has a SIGTSTP from outside do what ctrl+z does.
func (m *Model) suspendOnSignal(program *tea.Program) (stop func()) {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, unix.SIGTSTP)
	go func() {
		for range asked {
			if m.editing.Load() { // The editor restores the terminal itself.
				_ = unix.Kill(os.Getpid(), unix.SIGSTOP) // A process may always signal itself.
			} else {
				program.Send(suspend()())
			}
		}
	}()
	return func() {
		signal.Stop(asked)
		close(asked)
	}
}

// stopJob is a [tea.ExecCommand] that lasts until the job is continued.
type stopJob struct{}

func (stopJob) SetStdin(io.Reader)  {}
func (stopJob) SetStdout(io.Writer) {}
func (stopJob) SetStderr(io.Writer) {}

func (stopJob) Run() error {
	session, _ := unix.Getsid(0)
	if group, err := unix.Getpgid(0); err != nil || group == session {
		return err // No shell controls this job, as under ssh -t, so nothing would continue it.
	}
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	if err := unix.Kill(0, unix.SIGSTOP); err != nil {
		return err
	}
	<-continued
	return nil
}
