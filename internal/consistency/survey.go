package consistency

import (
	"context"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/consistency/semantics"
)

// relevantKeys returns those that can change the verdict on this pair.
func (p *Pair) relevantKeys() semantics.Keys {
	keys := semantics.Objects | semantics.Links | semantics.ODAttrs
	if len(p.objects) == 0 {
		keys |= semantics.Empty | semantics.Classes
	}
	for i := range p.objects {
		switch o := &p.objects[i]; {
		case o.isForeign():
			keys |= semantics.Classes
		case o.class == nil:
			keys |= semantics.Types
		case o.class.Abstract || len(o.class.Concrete) > 1:
			keys |= semantics.Subtypes
		}
		if len(p.objects[i].attributes) > 0 {
			keys |= semantics.CDAttrs
		}
	}
	return keys
}

// learn notes a verdict. Each key only adds object models to a diagram, with or without OCL, so a
// witness serves wherever its needs are met, and a refutation under all stricter configurations.
func (p *Pair) learn(keys semantics.Keys, r *Result) {
	if r.Verdict == Consistent {
		keys = r.Needs
	}
	p.known[keys&p.relevant] = r.Verdict
}

func (p *Pair) recall(keys semantics.Keys) (Verdict, bool) {
	keys &= p.relevant
	for other, verdict := range p.known {
		if verdict == Consistent && keys.Has(other) || verdict == Inconsistent && other.Has(keys) {
			return verdict, true
		}
	}
	verdict, tried := p.known[keys]
	return verdict, tried
}

// Survey returns the verdict under each of some configurations. The error is the cause of the context's end.
func (p *Pair) Survey(ctx context.Context, configurations []semantics.Keys) (map[semantics.Keys]Verdict, error) {
	lenientFirst := slices.SortedStableFunc(slices.Values(configurations), func(a, b semantics.Keys) int {
		return (b & p.relevant).Len() - (a & p.relevant).Len()
	})
	for _, keys := range lenientFirst {
		if _, known := p.recall(keys); !known && ctx.Err() == nil {
			p.try(ctx, keys, false)
		}
	}
	verdicts := make(map[semantics.Keys]Verdict, len(configurations))
	for _, keys := range configurations {
		verdicts[keys], _ = p.recall(keys)
	}
	return verdicts, context.Cause(ctx)
}

// A Relaxation changes a configuration so that the pair is consistent.
type Relaxation struct {
	Allow semantics.Keys
	// Drop is the key that has to make way, since classes and types exclude each other.
	Drop semantics.Keys
}

// Relax returns the smallest relaxations of a configuration. It is complete unless an undecided one
// might be smaller, or be another.
func (p *Pair) Relax(ctx context.Context, keys semantics.Keys) (all []Relaxation, complete bool, err error) {
	const rivals = semantics.Classes | semantics.Types
	candidates := slices.DeleteFunc(semantics.Configurations(), func(other semantics.Keys) bool {
		return !other.Has(keys) && (!other.Has(keys&^rivals) || other&rivals == 0)
	})
	verdicts, err := p.Survey(ctx, candidates)
	var enough []semantics.Keys
	for _, other := range candidates {
		if verdicts[other] == Consistent {
			enough = append(enough, other&^keys)
		}
	}
	least := semantics.Least(enough)
	for _, allow := range least {
		r := Relaxation{Allow: allow}
		if allow&rivals != 0 {
			r.Drop = keys & rivals
		}
		all = append(all, r)
	}
	open := slices.ContainsFunc(candidates, func(other semantics.Keys) bool {
		return verdicts[other] == Undecided && !slices.ContainsFunc(least, other.Has)
	})
	return all, !open, err
}
