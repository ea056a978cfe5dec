package edit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// backUp copies the old content to a file that only the user can read.
func (w *write) backUp() (string, error) {
	dir, err := backupFolder()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%05x-%s", time.Now().Format("20060102-150405"), rand.N(1<<20), filepath.Base(w.Path))
	path := filepath.Join(dir, name)
	return path, create(path, w.old, 0o600)
}

// backupFolder makes a private folder in the user's state folder. If there is none, or it lies in
// a git checkout, as when the whole home is one, a temporary folder serves.
func backupFolder() (string, error) {
	if dir := stateFolder("backups"); filepath.IsAbs(dir) && !inCheckout(dir) && os.MkdirAll(dir, 0o700) == nil {
		return dir, nil
	}
	return os.MkdirTemp("", "gatewalk-backup-")
}

// stateFolder names one of gatewalk's own folders. The name is relative if the user has no state folder.
func stateFolder(name string) string {
	state := os.Getenv("XDG_STATE_HOME")
	if runtime.GOOS == "windows" && state == "" {
		state = os.Getenv("LocalAppData")
	}
	if home, err := os.UserHomeDir(); err == nil && !filepath.IsAbs(state) {
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "gatewalk", name)
}

func inCheckout(path string) bool {
	if resolved, err := realPath(path); err == nil {
		path = resolved
	}
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return true
		}
	}
	return false
}
