package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gatewalk/rules"
	"gatewalk/settings"
)

// Each edit leaves a numbered note in the user's state folder, and undoing it takes the note away,
// so one undo after another walks back. A note holds names and digests, and none of a file's text.

type note struct {
	Time  time.Time   `json:"time"`
	Files []notedFile `json:"files"`
}

type notedFile struct {
	Path   string      `json:"path"`
	Scope  rules.Scope `json:"scope"`
	Backup string      `json:"backup"` // Empty if the edit created the file.
	Before string      `json:"before"` // Digests of the file's bytes.
	After  string      `json:"after"`
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// lastNote returns the folder of the notes, and the number of the newest, which is 0 if there is none.
func lastNote() (dir string, number int) {
	if dir = stateFolder("edits"); !filepath.IsAbs(dir) {
		return "", 0
	}
	entries, _ := os.ReadDir(dir) // It is not there before the first edit.
	for _, entry := range entries {
		n, _ := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
		number = max(number, n)
	}
	return dir, number
}

func noteName(dir string, number int) string { return filepath.Join(dir, strconv.Itoa(number)+".json") }

// note records what a plan wrote. The edit stands even if that fails, and its backups are named.
func (p *Plan) note(writes []write) {
	dir, last := lastNote()
	switch {
	case len(writes) == 0 || dir == "":
	case !p.IsUndo():
		n := note{Time: time.Now()}
		for _, w := range writes {
			n.Files = append(n.Files, notedFile{w.Path, w.scope, w.backup, digest(w.old), digest(w.content)})
		}
		if content, err := json.Marshal(n); err == nil && os.MkdirAll(dir, 0o700) == nil {
			_ = os.WriteFile(filepath.Join(dir, ignoreName), []byte("*\n"), 0o600) // A home can be a git checkout.
			_ = create(noteName(dir, last+1), content, 0o600)
		}
	case len(writes) == len(p.Files):
		for _, name := range p.undoes {
			_ = os.Remove(name)
		}
	}
}

// Undo plans to take back the last edit that can be taken back, and says when that was made. An edit
// cannot if any of its files has changed since. Applying the plan forgets the edits that it passes over.
func Undo() (*Plan, time.Time, error) {
	var notes []string
	var passedOver []error
	for dir, number := lastNote(); number > 0; number-- {
		notes = append(notes, noteName(dir, number))
		switch plan, made, err := reverseNote(noteName(dir, number)); {
		case errors.Is(err, os.ErrNotExist): // Someone has removed the note.
		case err != nil:
			passedOver = append(passedOver, err)
		case !plan.Empty(): // Or else it has been taken back by hand.
			plan.undoes, plan.PassedOver = notes, passedOver
			return plan, made, nil
		}
	}
	if len(passedOver) > 0 {
		return nil, time.Time{}, passedOver[0]
	}
	return nil, time.Time{}, errors.New("there is no edit of gatewalk's to take back")
}

// reverseNote plans the way back from the edit that a note records.
func reverseNote(name string) (*Plan, time.Time, error) {
	var n note
	content, err := settings.ReadFile(name, settings.MaxFileSize)
	if err == nil {
		err = json.Unmarshal(content, &n)
	}
	if err != nil {
		return nil, n.Time, fmt.Errorf("cannot read the note of an edit, %s: %w", name, err)
	}
	plan := &Plan{}
	// Backwards, so that again the files which gain rules come first.
	for _, noted := range slices.Backward(n.Files) {
		file, err := noted.reverse()
		if err != nil {
			return nil, n.Time, fmt.Errorf("cannot take back the edit of %s: %w", noted.Path, err)
		}
		plan.Files = append(plan.Files, newPlan(file).Files...)
	}
	return plan, n.Time, plan.Check()
}

// reverse returns the way back for one file, which is no change if the file is as it was before.
func (n notedFile) reverse() (File, error) {
	now, err := settings.ReadFile(n.Path, settings.MaxFileSize)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return File{}, err
	}
	file := File{Path: n.Path, Before: settings.Text(now), scope: n.Scope, removes: n.Backup == ""}
	switch current := digest(now); {
	case current == n.Before:
		return File{}, nil
	case current != n.After && file.removes:
		return File{}, errors.New("it has changed since gatewalk created it")
	case current != n.After:
		return File{}, fmt.Errorf("it has changed since. What it held before is in %s", n.Backup)
	case file.removes:
		return file, nil
	}
	old, err := settings.ReadFile(n.Backup, settings.MaxFileSize)
	if err != nil || digest(old) != n.Before {
		return File{}, fmt.Errorf("its backup, %s, is gone or has changed", n.Backup)
	}
	file.After = settings.Text(old)
	return file, nil
}

// Removes reports whether the plan takes the file away.
func (f File) Removes() bool { return f.removes }

// IsUndo reports whether the plan takes an edit back.
func (p *Plan) IsUndo() bool { return len(p.undoes) > 0 }
