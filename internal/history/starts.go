package history

import (
	"context"
	"io/fs"
	"path"
)

// OtherStarts lists the folders in which recorded sessions started, besides some that are known.
// ~/.claude.json names only the root of a repository, so its packages are found here.
func (s Store) OtherStarts(ctx context.Context, known []string) []string {
	named := make(map[string]bool, len(known))
	for _, dir := range known {
		named[folderName(dir)] = true
	}
	var starts []string
	folders, _ := fs.ReadDir(s.Files, ".") // Without transcripts there are no others.
	for _, folder := range folders {
		if !named[folder.Name()] {
			if start := s.startIn(ctx, folder.Name()); start != "" {
				starts = append(starts, start)
			}
		}
	}
	return starts
}

// startIn reads a folder of transcripts as far as its newest call, since its name cannot be spelt back.
func (s Store) startIn(ctx context.Context, folder string) string {
	const mostBytes = 4 << 20
	var logs []Log
	entries, _ := fs.ReadDir(s.Files, folder)
	for _, entry := range entries {
		if log, ok := s.log(folder, path.Join(folder, entry.Name())); ok {
			logs = append(logs, log)
		}
	}
	for record := range (&Scan{MaxBytes: mostBytes}).Records(ctx, logs...) {
		return record.Start
	}
	return ""
}
