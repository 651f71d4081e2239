//go:build !linux

package output

func swap(staged, published string) error { return swapByRenames(staged, published) }
