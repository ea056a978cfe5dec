// Package running reads the sessions of Claude Code that this person is running: each one's file in
// ~/.claude/sessions, and the arguments of its process. The other files in that folder are keys, and
// are never opened.
package running

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/settings"
)

// Session is a running client.
type Session struct {
	PID     int
	ID      string // As in its transcript.
	Dir     string
	Version history.Version
	Started time.Time
	// Args are the flags that bear on permissions. They may hold credentials, but no prompt.
	Args []string
	// Mode is that of its latest message, if it has had one.
	Mode rules.Mode
	// WaitingSince is when the prompt that it shows came up. It is zero while it shows none.
	WaitingSince time.Time
}

// sessionFile is what matters in PID.json.
type sessionFile struct {
	PID             int             `json:"pid"`
	SessionID       string          `json:"sessionId"`
	Cwd             string          `json:"cwd"`
	Version         history.Version `json:"version"`
	Entrypoint      string          `json:"entrypoint"`
	StartedAt       int64           `json:"startedAt"`
	ProcStart       string          `json:"procStart"`
	PIDDomain       string          `json:"pidDomain"`
	Status          string          `json:"status"`
	WaitingFor      string          `json:"waitingFor"`
	StatusUpdatedAt int64           `json:"statusUpdatedAt"`
}

// folder is where a host's sessions have their files, or "" if it has no such place on this machine.
func folder(host settings.Host) string {
	if host.ConfigDir() != "" {
		if dir, onDisk := host.OnDisk(filepath.Join(host.ConfigDir(), "sessions")); onDisk {
			return dir
		}
	}
	return ""
}

func fileOf(host settings.Host, pid int) string {
	return filepath.Join(folder(host), strconv.Itoa(pid)+".json")
}

// Find reads the session of a process.
func Find(host settings.Host, pid int) (Session, error) { return find(host, pid, "") }

func find(host settings.Host, pid int, mode rules.Mode) (Session, error) {
	file, err := readFile(host, pid)
	if err != nil {
		return Session{}, err
	}
	return file.inspect(host, mode)
}

func readFile(host settings.Host, pid int) (sessionFile, error) {
	if folder(host) == "" {
		return sessionFile{}, errors.New("neither HOME nor CLAUDE_CONFIG_DIR is set, so no session can be found")
	}
	const largest = 1 << 20
	name := fileOf(host, pid)
	content, err := settings.ReadFile(name, largest)
	switch file, ok := parse(content, pid); {
	case errors.Is(err, fs.ErrNotExist):
		return file, fmt.Errorf("no session with PID %d is running: there is no %s", pid, name)
	case err != nil:
		return file, fmt.Errorf("cannot read %s: %w", name, err)
	case !ok:
		return file, fmt.Errorf("%s does not describe a session with that PID", name)
	default:
		return file, nil
	}
}

func parse(content []byte, pid int) (file sessionFile, ok bool) {
	err := json.Unmarshal(content, &file)
	return file, err == nil && file.PID == pid && file.SessionID != "" && filepath.IsAbs(file.Cwd)
}

// inspect adds what the process shows, and the mode: the one given, or else the transcript's.
func (f sessionFile) inspect(host settings.Host, mode rules.Mode) (Session, error) {
	args, err := arguments(f)
	s := f.session(args)
	if err == nil {
		_, err = settings.ParseLaunch(s.Args) // A newer client may take a value that is unknown here.
	}
	if err != nil {
		return Session{}, fmt.Errorf("cannot read session %d: %w", f.PID, err)
	}
	s.Mode = mode
	if store, ok := history.StoreOf(host); ok && mode == "" {
		s.Mode = store.ModeOf(s.Dir, s.ID, s.Started)
	}
	return s, nil
}

func (f sessionFile) session(args []string) Session {
	s := Session{
		PID: f.PID, ID: f.SessionID, Dir: f.Cwd, Version: f.Version, Started: time.UnixMilli(f.StartedAt),
		Args: settings.PermissionFlags(args),
	}
	// An SDK gives no -p: the client takes it from having no terminal.
	isPrint := slices.Contains(s.Args, "-p") || slices.Contains(s.Args, "--print")
	if !isPrint && history.EntryOf(f.Entrypoint) != history.Terminal {
		s.Args = slices.Insert(s.Args, 0, "-p")
	}
	if f.Status == "waiting" && f.WaitingFor == "permission prompt" {
		s.WaitingSince = time.UnixMilli(f.StatusUpdatedAt)
	}
	return s
}

// Own reads the session that started this program, as a hook or a shell call. A hook is told the
// mode; give "" where it is not known.
func Own(host settings.Host, mode rules.Mode) (Session, error) {
	pid, err := strconv.Atoi(host.Getenv("CLAUDE_PID"))
	if err != nil {
		return Session{}, ErrOutside
	}
	return find(host, pid, mode)
}

// ErrOutside says that no session started this program.
var ErrOutside = errors.New("this is not inside a session")

// Sessions are some running clients, the newest first.
type Sessions []Session

// List reads the sessions in a project's folder or below it, or with no project all of them. It leaves
// out those that are gone or cannot be read.
func List(host settings.Host, project string) Sessions {
	var sessions Sessions
	entries, _ := os.ReadDir(folder(host)) // Without the folder, none is running.
	for _, entry := range entries {
		number, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(number)
		if !isJSON || err != nil || number != strconv.Itoa(pid) {
			continue
		}
		file, err := readFile(host, pid)
		if err != nil || project != "" && !pattern.IsUnder(file.Cwd, project) {
			continue
		}
		if s, err := file.inspect(host, ""); err == nil {
			sessions = append(sessions, s)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(b.Started.Compare(a.Started), b.PID-a.PID) })
	return sessions
}

// Files lists the files that change as these sessions do.
func (all Sessions) Files(host settings.Host) (names []string) {
	for _, s := range all {
		names = append(names, fileOf(host, s.PID))
	}
	return names
}

// With returns the session of a process. Its PID is 0 if that is none of these.
func (all Sessions) With(pid int) Session {
	return all.first(func(s Session) bool { return s.PID == pid })
}

// Of returns the session that made a call. Its PID is 0 if none of these did.
func (all Sessions) Of(record history.Record) Session {
	return all.first(func(s Session) bool { return s.made(record) })
}

func (all Sessions) first(fits func(Session) bool) Session {
	if i := slices.IndexFunc(all, fits); i >= 0 {
		return all[i]
	}
	return Session{}
}

// made reports whether this process made a call. One that resumes a session has the same ID as the
// process before it, but flags of its own.
func (s Session) made(record history.Record) bool {
	return record.Session == s.ID && record.Run == nil && !record.Time.Before(s.Started)
}

// Hold reports whether a call has no result, and its session shows a prompt.
func (all Sessions) Hold(record history.Record) bool {
	return record.Outcome == history.Pending && !all.Of(record).WaitingSince.IsZero()
}

// Launch is the session's command line with more flags after it. Both have been read before. For the zero
// session it is those flags alone.
func (s Session) Launch(added rules.Launch) rules.Launch {
	launch, _ := settings.ParseLaunch(slices.Concat(s.Args, added.Args))
	if launch.Session = s.PID; added.Mode == "" && !added.SkipPermissions {
		launch.SessionMode = s.Mode
	}
	return launch
}
