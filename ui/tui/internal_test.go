package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/rules"
	"gatewalk/ui/demo"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

func TestEditorArgs(t *testing.T) {
	at := rules.Position{File: "/a b/s.json", Line: 7}
	for _, c := range []struct {
		editor, goos string
		want         []string
	}{
		{"", "linux", []string{"vi", "+7", at.File}},
		{"emacs -nw", "linux", []string{"emacs", "-nw", "+7", at.File}},
		{"'/opt/my tools/code' --wait", "darwin", []string{"/opt/my tools/code", "--wait", "--goto", at.File + ":7"}},
		{"", "windows", []string{"notepad", at.File}},
		{`C:\bin\hx.exe`, "windows", []string{"C:/bin/hx.exe", at.File + ":7"}},
	} {
		if got, err := editorArgs(c.editor, c.goos, at); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.editor, got, err, c.want)
		}
	}
}

func TestTheTerminalsAnswerIsNotTyped(t *testing.T) {
	defer theme.Use(theme.Detect())
	runes := func(text string, alt bool) tea.KeyMsg {
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Alt: alt}
	}
	for want, keys := range map[theme.Background][]tea.KeyMsg{
		theme.Light: {runes("]", true), runes("11;rgb:fdfd/", false), runes("f6f6/e3e3", false), runes(`\`, true)},
		theme.Dark:  {runes("]", true), runes("11;rgb:1e/1e/2e", false), {Type: tea.KeyCtrlG}},
	} {
		m := &Model{reply: backgroundReply{awaited: true}}
		for _, key := range keys {
			if !m.takeReply(key) {
				t.Errorf("%q would be typed", key)
			}
		}
		if m.look.Background != want || m.takeReply(runes("a", false)) {
			t.Errorf("after %q: background %v, want %v, and keys must pass again", keys, m.look.Background, want)
		}
	}
}

func TestOnlyChangedLinesAreWritten(t *testing.T) {
	m, err := New(Options{Host: demo.Host(), Example: demo.Name, Call: demo.Call})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	s := newScreen(m, &out)
	defer s.atRest.Stop()
	s.Init()
	written := func(msg tea.Msg) string {
		out.Reset()
		s.Update(msg)
		s.View()
		return out.String()
	}
	if got := written(view.Notice{}); got != "" {
		t.Errorf("wrote %q before the size was known", got)
	}
	for _, msg := range []tea.Msg{tea.WindowSizeMsg{Width: 80, Height: 24}, editorClosed{}} {
		if got := written(msg); !strings.Contains(got, "DENIED") {
			t.Errorf("%T did not repaint all: %q", msg, got)
		}
	}
	if got := written(view.Notice{Text: "Hello."}); !strings.Contains(got, "Hello.") || strings.Contains(got, "DENIED") {
		t.Errorf("a notice wrote %q", got)
	}
}

func TestWatcherSeesAFileInAFolderThatIsNotThereYet(t *testing.T) {
	changed := make(chan struct{}, 16)
	w := newWatcher(func() { changed <- struct{}{} })
	defer w.close()
	file := filepath.Join(t.TempDir(), ".claude", "settings.json")
	session := &view.Session{Base: rules.Merge(rules.Setup{Sources: []*rules.Source{{Kind: rules.SettingsSource, File: file}}})}
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"making the folder", func() error { return os.Mkdir(filepath.Dir(file), 0o755) }},
		{"making the file", func() error { return os.WriteFile(file, []byte("{}"), 0o644) }},
		{"moving the file away", func() error { return os.Rename(file, file+".old") }},
		{"moving another into its place", func() error { return os.Rename(file+".old", file) }},
	} {
		w.follow(session)
		if err := step.do(); err != nil {
			t.Fatal(err)
		}
		select {
		case <-changed:
		case <-time.After(30 * time.Second):
			t.Fatalf("%s went unnoticed", step.name)
		}
	}
}
