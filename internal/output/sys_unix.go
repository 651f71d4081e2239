//go:build unix

package output

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// This file calls the system directly because package os offers every file that it opens to the
// poller, which takes five calls more than the three that writing a small file needs.

// uninterrupted repeats a call that a signal has cut short.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

type descriptor int

func open(path string, flags int) (descriptor, error) {
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, flags|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0o666)
	})
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return descriptor(fd), nil
}

func (d descriptor) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return syscall.Read(int(d), p) })
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Write(p []byte) (int, error) {
	done := 0
	for done < len(p) {
		n, err := uninterrupted(func() (int, error) { return syscall.Write(int(d), p[done:]) })
		if err != nil {
			return done, err
		}
		done += n
	}
	return done, nil
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }

func openToRead(path string) (io.ReadCloser, error) {
	return open(path, syscall.O_RDONLY|syscall.O_NONBLOCK)
}

func createNew(path string) (io.WriteCloser, error) {
	return open(path, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL)
}

// lockFolder takes the lock of a folder, waiting for it or else failing with errLocked. It fails
// with fs.ErrNotExist if the folder is gone by the time that it has the lock.
func lockFolder(path string, wait bool) (unlock func(), err error) {
	d, err := open(path, syscall.O_RDONLY|syscall.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = d.Close() }
	how := syscall.LOCK_EX
	if !wait {
		how |= syscall.LOCK_NB
	}
	// On a file system without locks, runs go unordered and every stage counts as alive.
	if _, err := uninterrupted(func() (int, error) { return 0, syscall.Flock(int(d), how) }); err != nil && !wait {
		unlock()
		return nil, errLocked
	}
	var held, named syscall.Stat_t
	if err = syscall.Fstat(int(d), &held); err == nil {
		err = syscall.Lstat(path, &named)
	}
	if err == nil && held.Ino != named.Ino {
		err = fs.ErrNotExist
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
