package draw

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/draw/concrete"
	"github.com/modelsmith-dev/modelsmith/internal/layout"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

// A Conflict is links, and places that objects keep, which no layout can honour together.
type Conflict struct { //nolint:errname // it is a verdict
	Reasons []Fault
}

func (*Conflict) Error() string { return "the model has no layout" }

func (c *Conflict) faults() []Fault {
	faults := slices.Clone(c.Reasons)
	for i := range faults {
		faults[i].Message = "no layout: " + faults[i].Message
	}
	return faults
}

// inOwnSyntax gives objects their shapes, and shows by their places the links that can be shown so.
func (d *objectDiagram) inOwnSyntax() error {
	scene, parts := d.ties()
	if d.framed != nil {
		d.frame(&scene, parts)
	}
	for i, o := range d.objects {
		d.dress(o, parts[i])
		box := layout.Box{Size: d.Nodes[i].Box.Size(), Place: d.placeOf(o), Title: lineHeight}
		scene.Boxes, d.Spatial = append(scene.Boxes, box), d.Spatial || parts[i].tied || box.Place.W > 0
	}
	var err error
	if d.Spatial {
		err = d.solve(scene)
	} else {
		_, err = d.inLevels()
	}
	if err != nil {
		return err
	}
	for _, o := range d.objects {
		if n := d.nodes[o]; n.Shape != nil {
			n.Shape.trimCaption(n.Box.Size())
			d.annotate(o)
		}
	}
	unshown, err := d.compare()
	if d.Spatial {
		for _, l := range unshown {
			d.addEdge(l)
		}
		d.routeAmongBoxes()
		d.number()
		d.stack(scene.Ties)
	}
	return err
}

func (d *objectDiagram) indexOf(o model.Object) int {
	i, _ := slices.BinarySearch(d.objects, o)
	return i
}

// ties returns what the links demand, and what that makes of each object.
func (d *objectDiagram) ties() (scene layout.Scene, parts []part) {
	parts = make([]part, len(d.objects))
	for i, l := range d.links {
		ends := [2]int{d.indexOf(l.From), d.indexOf(l.To)}
		for side, f := range []*meta.Feature{l.Feature, l.Feature.Opposite} {
			a, b := ends[side], ends[1-side]
			for r := range d.Syntax.Spatial[f].All() {
				scene.Ties = append(scene.Ties, layout.Tie{Link: i, A: a, B: b, Relation: r})
				parts[a].tied, parts[a].holds = true, parts[a].holds || r == layout.Contains
				parts[b].tied, parts[b].straddles = true, parts[b].straddles || r.Overlaps()
			}
		}
		if !d.Syntax.Spatial.Has(l.Feature) {
			line := layout.Line{Ends: [2]layout.End{{Box: ends[0]}, {Box: ends[1], Tipped: true}}}
			line.Ends[1].Labels[0] = labelSize(l.Feature.Name)
			scene.Lines = append(scene.Lines, line)
		}
	}
	return scene, parts
}

func (d *objectDiagram) solve(scene layout.Scene) error {
	scene.Done = d.Done
	boxes, err := layout.Solve(scene)
	if conflict, ok := errors.AsType[*layout.Conflict](err); ok && len(d.framed) == 0 { // frames are given up first
		return d.explain(conflict)
	} else if err != nil {
		return &diag.Diagnostic{Code: "layout/unsupported", Message: err.Error(), Notes: []diag.Note{{Message: "--abstract draws an object diagram"}}}
	}
	for i, n := range d.Nodes {
		n.Box = boxes[i]
	}
	return nil
}

func (d *objectDiagram) explain(found *layout.Conflict) *Conflict {
	c := &Conflict{}
	for _, i := range found.Links {
		l, relations := d.links[i], []string(nil)
		if d.Syntax.Spatial[l.Feature] == 0 {
			l = Link{l.To, l.Feature.Opposite, l.From}
		}
		for r := range d.Syntax.Spatial[l.Feature].All() {
			relations = append(relations, r.String())
		}
		c.Reasons = append(c.Reasons, Fault{Link: l, Message: fmt.Sprintf("%s (%s)", d.spell(l), diag.Series(relations, "and"))})
	}
	for _, i := range found.Pinned {
		c.Reasons = append(c.Reasons, Fault{Object: d.objects[i], Message: d.Nodes[i].Name + " keeps its place and size in the drawing"})
	}
	for _, pair := range found.Overlaps {
		c.Reasons = append(c.Reasons, Fault{Object: d.objects[pair[1]], Message: d.Nodes[pair[0]].Name + " and " + d.Nodes[pair[1]].Name + " must not overlap"})
	}
	return c
}

func (d *objectDiagram) spell(l Link) string {
	return d.Names[l.From] + "." + l.Feature.Name + " = " + d.Names[l.To]
}

// compare reads the picture as an import would. It returns the links that places do not show, and
// denies those that they show by chance.
func (d *objectDiagram) compare() (unshown []Link, err error) {
	figures := make([]concrete.Figure, len(d.objects))
	for i, o := range d.objects {
		figures[i] = concrete.Figure{Class: d.m.Class(o), Box: d.Nodes[i].Box}
	}
	all, err := d.Syntax.Spatial.Shown(figures)
	if err != nil {
		return nil, err
	}
	shown := map[Link]bool{}
	for _, seen := range all {
		l := Link{d.objects[seen.From], seen.Feature, d.objects[seen.To]}
		if shown[l] = true; !d.m.Linked(l.From, l.Feature, l.To) {
			d.nodes[l.From].property(concrete.UnlinkedProperty, d.slot(l.Feature.Name, l.To))
			d.Warnings = append(d.Warnings, "the picture suggests "+d.spell(l)+", a link that the model lacks")
		}
	}
	uses := map[Link]int{}
	for _, l := range d.links {
		uses[l]++
	}
	return slices.DeleteFunc(slices.Clone(d.links), func(l Link) bool { return d.framed[l] || shown[l] && uses[l] == 1 && d.linkFaults[l] == nil }), nil
}

// stack orders the nodes so that each lies over those that it is in or on.
func (p *Picture) stack(ties []layout.Tie) {
	height := make(map[*Node]int, len(p.Nodes))
	for round, raised := 0, true; raised && round < len(p.Nodes); round++ {
		raised = false
		for _, t := range ties {
			if under, over := p.Nodes[t.A], p.Nodes[t.B]; (t.Relation == layout.Contains || t.Relation.Overlaps()) && height[over] <= height[under] {
				height[over], raised = height[under]+1, true
			}
		}
	}
	slices.SortStableFunc(p.Nodes, func(a, b *Node) int { return height[a] - height[b] })
}
