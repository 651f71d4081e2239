package folder

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// A File is one that the workbench shows.
type File struct {
	Path     string `json:"path"`
	Kind     Kind   `json:"kind"`
	Revision int    `json:"revision"` // the version in which it last changed
	// Metamodel is the one that it most likely belongs to, which is itself for a metamodel, or "".
	Metamodel string `json:"metamodel,omitempty"`
	// Optional constraints may belong to their metamodel, but count only if the user says so.
	Optional bool `json:"optional,omitempty"`
}

// ConstraintsOf returns the OCL files that count for each metamodel unless the user says otherwise.
func (s *State) ConstraintsOf() map[string][]string {
	all := map[string][]string{}
	for _, f := range s.Files {
		if f.Kind == Constraints && !f.Optional {
			all[f.Metamodel] = append(all[f.Metamodel], f.Path)
		}
	}
	return all
}

type pairing struct {
	*State
	metamodels []string
	byName     map[string][]string
	byStem     map[string][]string
	favoured   map[string]bool   // a test names it, or it has a legend
	nearest    map[string]string // of all metamodels, by folder
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (s *State) pair() []*File {
	p := pairing{State: s, byName: map[string][]string{}, byStem: map[string][]string{}, favoured: map[string]bool{}, nearest: map[string]string{}}
	names := slices.Sorted(maps.Keys(s.seen))
	for _, name := range names {
		p.learn(name)
	}
	files := []*File{}
	for _, name := range names {
		if f := p.file(name); f.Kind != unknown {
			files = append(files, f)
		}
	}
	return files
}

func (p *pairing) learn(name string) {
	switch kindOf(name) {
	case Metamodel:
		p.metamodels, p.byStem[stem(name)] = append(p.metamodels, name), append(p.byStem[stem(name)], name)
		p.favoured[name] = p.favoured[name] || p.seen[stem(name)+legendSuffix] != nil
		for _, known := range p.seen[name].names {
			p.byName[known] = append(p.byName[known], name)
		}
	case Tests, Rules:
		for _, named := range p.seen[name].paths {
			p.favoured[named] = true
		}
	default:
	}
}

// file goes by the surest clue: a path, a shared name of the files, a namespace or a package, and nearness.
func (p *pairing) file(name string) *File {
	f, c := &File{Path: name, Kind: kindOf(name), Revision: p.changed[name]}, p.seen[name].clues
	if f.Kind == Metamodel {
		f.Metamodel = name
		return f
	}
	if at := slices.IndexFunc(c.paths, func(named string) bool { return p.seen[named] != nil && kindOf(named) == Metamodel }); at >= 0 {
		f.Metamodel = c.paths[at]
	} else if f.Kind == Constraints {
		f.Metamodel = p.closest(name, p.byStem[stem(name)])
	}
	if f.Metamodel != "" {
		return f
	}
	for i := 0; i < len(c.names) && f.Metamodel == ""; i++ {
		f.Metamodel = p.closest(name, p.byName[c.names[i]])
	}
	if f.Kind == unknown && f.Metamodel != "" {
		f.Kind = Model
	} else if f.Metamodel == "" && (f.Kind == Constraints || f.Kind == Model || f.Kind == Diagram) {
		if p.nearest[path.Dir(name)] == "" {
			p.nearest[path.Dir(name)] = p.closest(name, p.metamodels)
		}
		f.Metamodel = p.nearest[path.Dir(name)]
	}
	// Beside a file that is named after the metamodel, or in another folder, it is often a variant.
	f.Optional = f.Kind == Constraints && (p.seen[stem(f.Metamodel)+".ocl"] != nil || p.hasNeighbour(name, f.Metamodel))
	return f
}

// hasNeighbour reports whether a file lies with a metamodel other than its own.
func (p *pairing) hasNeighbour(name, metamodel string) bool {
	dir := path.Dir(name)
	return dir != path.Dir(metamodel) && slices.ContainsFunc(p.metamodels, func(other string) bool { return path.Dir(other) == dir })
}

func (p *pairing) closest(name string, metamodels []string) string {
	if len(metamodels) == 0 {
		return ""
	}
	from := strings.Split(name, "/")
	rank := func(metamodel string) (up, down int) {
		to, shared := strings.Split(metamodel, "/"), 0
		for shared < min(len(from), len(to))-1 && from[shared] == to[shared] {
			shared++
		}
		if down = 2 * (len(to) - shared); p.favoured[metamodel] {
			down--
		}
		return len(from) - shared, down
	}
	return slices.MinFunc(metamodels, func(a, b string) int {
		upA, downA := rank(a)
		upB, downB := rank(b)
		return cmp.Or(upA-upB, downA-downB)
	})
}
