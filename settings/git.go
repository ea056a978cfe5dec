package settings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This is the only file that starts a program. It runs git commands that only read, and that use no
// diff driver, pager or hook. What a repository's configuration could still start, a file-system
// monitor, a filter or a fetch of missing objects, is switched off.

const gitTimeout = 10 * time.Second

var errNotOnDisk = errors.New("these settings are not in a git repository on this machine")

func (h Host) git(dir, input string, args ...string) ([]byte, error) {
	folder, ok := h.disk.onDisk(dir)
	if !ok {
		return nil, errNotOnDisk
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "git", append([]string{
		"--no-pager", "--no-optional-locks", "--literal-pathspecs",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never",
	}, args...)...)
	command.Dir, command.Stdin, command.WaitDelay = folder, strings.NewReader(input), time.Second
	// Inside a git hook, GIT_DIR and its kin would point at another repository than dir's.
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	}), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	output, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		line, _, _ := strings.Cut(string(failed.Stderr), "\n")
		return nil, fmt.Errorf("git: %s", strings.TrimPrefix(line, "fatal: "))
	}
	return output, err
}

// tracks reports whether git tracks a file below a folder. Like the client, it says yes if
// there is a repository and git cannot tell.
func (h Host) tracks(dir, name string) bool {
	output, err := h.git(dir, "", "ls-files", "--", name)
	if err != nil {
		return !errors.Is(err, errNotOnDisk) && !strings.Contains(err.Error(), "not a git repository (or any")
	}
	return len(output) > 0
}

// hasGit reports whether git is installed.
func hasGit() bool {
	_, err := exec.LookPath("git")
	return !errors.Is(err, exec.ErrNotFound)
}

// commit resolves a revision of the checkout at root to a commit's full name.
func (h Host) commit(root, revision string) (string, error) {
	output, err := h.git(root, "", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", fmt.Errorf("git knows no commit named %q", revision)
	}
	return strings.TrimSpace(string(output)), err
}

// isUnborn reports whether HEAD names a branch, which may have no commit yet.
func (h Host) isUnborn(root string) bool {
	_, err := h.git(root, "", "symbolic-ref", "--quiet", "HEAD")
	return err == nil
}

// The modes of files, as git writes them.
const (
	plainMode     = "100644"
	programMode   = "100755"
	linkMode      = "120000" // Its content is the link's target.
	submoduleMode = "160000"
)

// blob is a version of a file. It has no id if git has not hashed it.
type blob struct{ mode, id string }

// entries parts the output of a command that was given -z.
func entries(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}

// committedFiles lists the regular files of a revision that are at or below paths, relative to root.
func (h Host) committedFiles(root, revision string, paths ...string) []string {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", "--", revision + "^{commit}"}
	output, _ := h.git(root, "", append(args, paths...)...) // Where git cannot tell, it cannot show the file either.
	var names []string
	for _, line := range entries(output) {
		if about, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(about, "100") {
			names = append(names, name)
		}
	}
	return names
}

// listFiles lists the files that git tracks, and those that it would add.
func (h Host) listFiles(root string) (tracked, untracked []string, err error) {
	output, err := h.git(root, "", "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	for _, line := range entries(output) {
		if tag, name, _ := strings.Cut(line, " "); tag != "?" {
			tracked = append(tracked, name)
		} else if !strings.HasSuffix(name, "/") { // That is another repository, such as a worktree.
			untracked = append(untracked, name)
		}
	}
	return tracked, untracked, err
}

// changes lists the tracked files that may differ from those of a commit, by their path from root.
func (h Host) changes(root, commit string) (map[string]*ChangedFile, error) {
	changes := map[string]*ChangedFile{}
	if commit == "" {
		return changes, nil
	}
	args, err := h.withoutFilters(root)
	if err != nil {
		return nil, err
	}
	output, err := h.git(root, "", append(args, "diff-index", "--raw", "-z", "--no-abbrev", "--no-renames",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", commit, "--")...)
	orNone := func(field string) string {
		if strings.Trim(field, "0") == "" {
			return ""
		}
		return field
	}
	for entry := range slices.Chunk(entries(output), 2) {
		if f := strings.Fields(strings.TrimPrefix(entry[0], ":")); len(f) == 5 && len(entry) == 2 {
			changes[entry[1]] = &ChangedFile{was: blob{orNone(f[0]), orNone(f[2])}, is: blob{orNone(f[1]), orNone(f[3])}}
		}
	}
	return changes, err
}

// withoutFilters returns the options that switch off each filter. To tell whether a file has changed that is as
// old as the index, git would run it through them.
func (h Host) withoutFilters(root string) ([]string, error) {
	output, err := h.git(root, "", "config", "-z", "--name-only", "--list")
	var options []string
	for _, key := range entries(output) {
		switch {
		case !strings.HasPrefix(key, "filter."):
		case strings.Contains(key, "="):
			return nil, fmt.Errorf("git is configured with %s, which gatewalk cannot switch off", key)
		default:
			options = append(options, "-c", key+"=")
		}
	}
	return options, err
}

// search lists the text files that hold one of some words. It reads them as they are, through no filter.
func (h Host) search(root string, words []string) ([]string, error) {
	output, err := h.git(root, strings.Join(words, "\n"), "grep", "-z", "-l", "-I", "-F", "--no-color", "--no-textconv",
		"--no-recurse-submodules", "--untracked", "-f", "-")
	if _, foundNone := errors.AsType[*exec.ExitError](err); foundNone {
		return nil, nil
	}
	names := entries(output)
	for i, name := range names {
		names[i] = path.Join(root, name)
	}
	return names, err
}

// maxBlobsSize bounds what is read from a commit at once, in bytes.
const maxBlobsSize = 8 * MaxFileSize

// contents reads blobs by their ids. It leaves out those that are missing or too large.
func (h Host) contents(root string, ids []string) (map[string][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	listing, err := h.git(root, strings.Join(ids, "\n")+"\n", "cat-file", "--batch-check=%(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	var wanted strings.Builder
	sizes, total := map[string]int{}, 0
	for line := range strings.Lines(string(listing)) {
		id, written, _ := strings.Cut(strings.TrimSpace(line), " ")
		if size, err := strconv.Atoi(written); err == nil && size <= MaxFileSize && total+size <= maxBlobsSize {
			sizes[id], total = size, total+size
			wanted.WriteString(id + "\n")
		}
	}
	output, err := h.git(root, wanted.String(), "cat-file", "--batch=%(objectname)")
	contents := map[string][]byte{}
	for err == nil && len(output) > 0 {
		id, rest, _ := bytes.Cut(output, []byte("\n"))
		size := min(sizes[string(id)], len(rest))
		contents[string(id)], output = rest[:size], rest[min(size+1, len(rest)):]
	}
	return contents, err
}
