package web

import (
	"container/list"
	"sync"
)

// A cache keeps the values that were used last, each for as long as the files that it came from stay as they are.
type cache struct {
	limit   int
	mutex   sync.Mutex
	entries map[string]*list.Element
	byUse   list.List // of *entry, the latest first
}

type entry struct {
	key     string
	value   any
	version int // of the folder
	read    []string
}

func (c *cache) get(key string) *entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	element := c.entries[key]
	if element == nil {
		return nil
	}
	c.byUse.MoveToFront(element)
	return element.Value.(*entry)
}

func (c *cache) put(e *entry) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil {
		c.entries = map[string]*list.Element{}
	} else if old := c.entries[e.key]; old != nil {
		c.byUse.Remove(old)
	}
	if c.entries[e.key] = c.byUse.PushFront(e); c.byUse.Len() > c.limit {
		delete(c.entries, c.byUse.Remove(c.byUse.Back()).(*entry).key)
	}
}

// remember returns what compute gives, or gave if nothing that it read has changed. An error is not kept.
func remember[T any](r *request, c *cache, key string, compute func() (T, error)) (T, error) {
	if e := c.get(key); e != nil && r.folder.Unchanged(e.version, e.read) {
		r.dependOn(e.read...)
		return e.value.(T), nil
	}
	outer := r.read
	r.read = nil
	defer func() { r.read = append(outer, r.read...) }()
	value, err := compute()
	if err != nil {
		r.dependOn(".") // any file may mend it
	} else if r.ctx.Err() == nil {
		c.put(&entry{key, value, r.folder.Version, r.read})
	}
	return value, err
}
