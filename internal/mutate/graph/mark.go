package graph

import "github.com/modelsmith-dev/modelsmith/internal/model"

// Mark singles out an object of the model that was added last: it pairs only with one that has the
// same marks.
func (g *Graph) Mark(o model.Object, mark int) {
	const noFeature = 1 << 62
	node, label := g.nodes[o], noFeature|uint64(mark)
	g.links, g.hash = append(g.links, link{node, node, label}), g.hash+Mix(g.hashes[node], label)
}
