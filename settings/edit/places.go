package edit

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"gatewalk/rules"
)

const settingsFolder = ".claude"

// resolve follows a file's links. Those to the user's own settings may lead anywhere, as into a
// dotfiles folder. All others can come with a clone, so they must stay in their project and lead
// to settings.
func (f File) resolve() (string, error) {
	target, err := realPath(f.Path)
	if err != nil {
		return "", err
	}
	if filepath.Base(target) == "managed-settings.json" || filepath.Base(filepath.Dir(target)) == "managed-settings.d" {
		return "", errManaged
	}
	if f.scope == rules.User {
		return target, nil
	}
	project, err := realPath(f.project())
	if err != nil {
		return "", err
	}
	named, _ := below(f.project(), f.Path)
	reached, inside := below(project, target)
	folders := strings.Split(strings.ToLower(filepath.Dir(reached)), string(filepath.Separator))
	switch {
	case !inside:
		return "", fmt.Errorf("a symbolic link leads out of the project, to %s: if that is your file, change it in an editor", target)
	case reached != named && (slices.Contains(folders, ".git") || !f.isAtHome(target)):
		return "", fmt.Errorf("a symbolic link leads to %s, which is another kind of file", target)
	}
	return target, nil
}

// isAtHome reports whether the end of a link is the kind of file that the link's name promises.
func (f File) isAtHome(target string) bool {
	if f.scope == "" {
		return filepath.Base(target) == filepath.Base(f.Path)
	}
	permissions := gjson.GetBytes(jsonc.ToJSON([]byte(f.Before)), "permissions")
	return slices.ContainsFunc(rules.Behaviors(), func(b rules.Behavior) bool { return permissions.Get(string(b)).IsArray() })
}

// project returns the folder that the file belongs to.
func (f File) project() string {
	dir := filepath.Dir(f.Path)
	if filepath.Base(dir) == settingsFolder {
		return filepath.Dir(dir)
	}
	return dir
}

// realPath follows the links of a path whose end need not exist. A link to nothing is an error.
func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is a symbolic link to nothing", path)
	}
	dir, err := realPath(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// below returns a path relative to a folder, and whether it lies in it.
func below(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// backUp copies the old content to a file that only the user can read.
func (w *write) backUp() (string, error) {
	dir, err := backupFolder()
	if err != nil {
		return "", err
	}
	name := time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4]) + "-" + filepath.Base(w.Path)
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
