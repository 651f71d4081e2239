package xmi

import (
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
)

func TestADeepModelIsWrittenInLinearSpace(t *testing.T) {
	const depth = 2000
	node := &meta.Class{Name: "Node"}
	child := &meta.Feature{Name: "child", Upper: 1, Target: node, Containment: true}
	link := &meta.Feature{Name: "link", Upper: 1, Target: node}
	id := &meta.Feature{Name: "id", Upper: 1, Data: &meta.DataType{Kind: meta.String}, IsID: true}
	node.Own = []*meta.Feature{child, link, id}
	mm, err := meta.Seal([]*meta.Package{{Name: "p", Prefix: "p", URI: "p", Classes: []*meta.Class{node}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := model.New(mm)
	m.Add(m.Create(node), id, m.NewText("_o40"))
	for o := model.Object(1); o < depth; o++ {
		m.Add(o, child, m.Create(node).Cell())
		m.Add(o, link, (o + 1).Cell())
	}
	text := string(NewWriter(mm, WriteOptions{}).Append(nil, m))
	if ids := strings.Count(text, `xmi:id="__o`); len(text) > 250*depth || ids != depth-deepestPath-1 {
		t.Errorf("got %d bytes and %d ids", len(text), ids)
	}
	read, err := Read(mm, &diag.Source{Text: text}, nil)
	if err != nil || len(read.Faults) > 0 {
		t.Fatal(err, read)
	}
	if again := string(NewWriter(mm, WriteOptions{Layout: read.Layout}).Append(nil, read.Model)); again != text {
		t.Error("the model does not read back")
	}
}
