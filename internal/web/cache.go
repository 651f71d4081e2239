package web

import (
	"container/list"
	"context"
	"sync"

	"github.com/modelsmith-dev/modelsmith/internal/web/folder"
)

// A cache keeps the values that were used last, each for as long as the files that it came from stay as they are.
type cache struct {
	limit   int
	mutex   sync.Mutex
	folder  *folder.State // the latest, in which all entries hold
	entries map[string]*list.Element
	byUse   list.List                // of *entry, the latest first
	claims  map[string]chan struct{} // on the keys that are being computed
}

type entry struct {
	key     string
	value   any
	version int // of the folder
	read    []string
}

func newCache(limit int) *cache {
	return &cache{limit: limit, folder: &folder.State{}, entries: map[string]*list.Element{}, claims: map[string]chan struct{}{}}
}

// look returns the entry, or else another's claim to wait for. If it returns neither, the claim is the caller's.
func (c *cache) look(key string, state *folder.State) (*entry, <-chan struct{}) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if state.Version > c.folder.Version {
		c.folder = state
		for _, element := range c.entries {
			if e := element.Value.(*entry); !state.Unchanged(e.version, e.read) {
				c.remove(element)
			}
		}
	}
	if element := c.entries[key]; element != nil {
		c.byUse.MoveToFront(element)
		return element.Value.(*entry), nil
	}
	claim := c.claims[key]
	if claim == nil {
		c.claims[key] = make(chan struct{})
	}
	return nil, claim
}

// holds reports whether there is a value for a key that is good for a state of the folder.
func (c *cache) holds(key string, state *folder.State) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	element := c.entries[key]
	return element != nil && state.Unchanged(element.Value.(*entry).version, element.Value.(*entry).read)
}

// settle ends a claim. The entry is nil if nothing came of it.
func (c *cache) settle(key string, e *entry) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	close(c.claims[key])
	delete(c.claims, key)
	if e == nil || !c.folder.Unchanged(e.version, e.read) {
		return
	}
	if c.entries[key] = c.byUse.PushFront(e); c.byUse.Len() > c.limit {
		c.remove(c.byUse.Back())
	}
}

func (c *cache) remove(element *list.Element) {
	delete(c.entries, c.byUse.Remove(element).(*entry).key)
}

// remember returns what compute gives, or gave if nothing that it read has changed. An error is not kept.
func remember[T any](r *request, c *cache, key string, compute func() (T, error)) (value T, err error) {
	e, claim := c.look(key, r.folder)
	for ; claim != nil; e, claim = c.look(key, r.folder) {
		select {
		case <-claim:
		case <-r.ctx.Done():
			return value, context.Cause(r.ctx)
		}
	}
	if e != nil {
		r.dependOn(e.read...)
		return e.value.(T), nil
	}
	outer := r.read
	r.read = nil
	defer func() {
		c.settle(key, e)
		r.read = append(outer, r.read...)
	}()
	if value, err = compute(); err != nil {
		r.dependOn(".") // any file may mend it
	} else if r.ctx.Err() == nil {
		e = &entry{key, value, r.folder.Version, r.read}
	}
	return value, err
}
