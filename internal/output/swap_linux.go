package output

import "golang.org/x/sys/unix"

// swap exchanges two files. Renaming one over the other would make ext4 write it out at once.
func swap(staged, published string) error {
	if unix.Renameat2(unix.AT_FDCWD, staged, unix.AT_FDCWD, published, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return swapByRenames(staged, published)
}
