package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelsmith-dev/modelsmith/internal/meta"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/eval"
	"github.com/modelsmith-dev/modelsmith/internal/spectest"
)

const shop = `Shop { *items:Item[0,*]#shop open:Bool[1,1] best:Item takings:Int[1,1] limit:Int[1,1] }
Item { price:Int[1,1] shop:Shop#items }
Store { *stock:Item[0,*] }
Shop::go(i:Item[1,1] many:Item[0,*])
Shop::ask(i:Item[1,1]):Int[1,1]`

func summary(op *Operation) string {
	var parts []string
	for _, u := range op.Updates {
		parts = append(parts, fmt.Sprintf("%v %s", u.Verb, u.Feature.Name))
	}
	if op.Value != nil {
		parts = append(parts, "result")
	}
	for i := 0; i < len(op.Frame) && !op.HasBody(); i++ {
		parts = append(parts, op.Frame[i].Feature.Name)
	}
	return [...]string{"open", "query", "command", "rejected"}[op.Kind] + ": " + strings.Join(parts, ", ")
}

func TestWhatAnOperationDoes(t *testing.T) {
	for clauses, want := range map[string]string{
		"body: items->union(Bag{i})":                    "command: add items",
		"body: items->excluding(i)->includingAll(many)": "command: remove items, add items",
		"body: items - many->asSet()":                   "command: remove items",
		"body: items->select(price > 0)":                "rejected: ",
		"body: items->including(self)":                  "rejected: ",
		"body: takings + 1":                             "rejected: ",
		"pre: open":                                     "open: ",

		"post: takings = takings@pre + i.price and not open":                   "command: set takings, set open",
		"post: i = best post: limit = limit@pre":                               "command: set best",
		"post: items = items@pre->including(i) post: i.shop = self":            "command: add items",
		"post: items->size() = items@pre->size() + 1 post: items->includes(i)": "command: add items",
		"post: items->excludesAll(many) and best.oclIsUndefined()":             "command: remove items, set best",
		"post: if open@pre then takings = 0 else takings = 1 endif":            "command: set takings",
		"post: takings = 1 and limit = takings + 1":                            "command: set takings, set limit",
		"post: takings = limit and limit = takings + 1":                        "open: takings, limit",
		"post: takings > takings@pre + limit":                                  "open: takings",
		"post: open and takings >= limit":                                      "open: open, takings",
		"post: items->forAll(price = price@pre + 1)":                           "open: price",
		"post: best.oclIsNew()":                                                "open: best",

		"ask body: i.price": "query: result",
		"ask post: result = takings and not i.oclIsNew()":          "query: result",
		"ask post: takings = takings@pre + 1 and result = takings": "command: set takings, result",
		"ask post: result > takings":                               "open: ",
	} {
		context, index := "context Shop::go(i : Item, many : OrderedSet(Item)) ", 0
		text, asks := strings.CutPrefix(clauses, "ask ")
		if asks {
			context, index = "context Shop::ask(i : Item) : Integer ", 1
		}
		op := Read(spectest.Spec(t, shop, context+text)).Operations[index]
		if got := summary(op); got != want || op.HasBody() != (op.Why == nil) {
			t.Errorf("%s\ngot %s (%v), want %s", clauses, got, op.Why, want)
		}
	}
}

func TestASubclassAddsConditionsAndReplacesTheBody(t *testing.T) {
	spec := spectest.Spec(t, "Top\nLeft < Top\nRight < Top\nBoth < Left Right\nPlain < Left\nTop::f(k:Int[1,1]):Int\nRight::f(n:Int[1,1]):Int", `
context Top::f(k : Integer) : Integer pre: k > 0 body: 1
context Left::f(j : Integer) : Integer pre small: j < 9
context Right::f(n : Integer) : Integer body: n post: result > 1`)
	c := Read(spec)
	if left, plain := c.Of(spectest.Class(spec, "Left")), c.Of(spectest.Class(spec, "Plain")); left[0] != plain[0] || len(c.Receivers(left[0])) != 2 {
		t.Errorf("Plain runs %v, and Left %v", plain, left)
	}
	both := spectest.Class(spec, "Both")
	op, m := c.Of(both)[0], model.New(spec.Meta)
	self := m.Create(both)
	for k, want := range map[int64]string{0: "[Top::f::pre1]", 9: "[Left::f::small]", 1: "[Right::f::post1]", 2: "[]"} {
		if got := c.NewSimulator().Call(m, &Call{Operation: op, Receiver: self, Args: []Value{{eval.IntValue(k)}}}).Refusal(); fmt.Sprint(got) != want {
			t.Errorf("f(%d) is refused by %v, want %s", k, got, want)
		}
	}
}

func TestAPartLeavesItsContainer(t *testing.T) {
	spec := spectest.Spec(t, shop, `context Store inv stocked: stock->notEmpty()
context Item inv priced: price >= 0
context Shop::go(i : Item, many : OrderedSet(Item)) body: items->including(i)
post: items.price@pre->sum() = 5 and items@pre->isEmpty() and not i.oclIsNew()`)
	c, m := Read(spec), model.New(spec.Meta)
	feature := func(class, name string) *meta.Feature { return spectest.Class(spec, class).Feature(name) }
	self, item, store := m.Create(spec.Meta.Classes[0]), m.Create(spec.Meta.Classes[1]), m.Create(spec.Meta.Classes[2])
	m.Add(store, feature("Store", "stock"), item.Cell())
	m.Set(item, feature("Item", "price"), 5)
	op := c.Operations[0]
	if readers := c.Readers(feature("Shop", "items")); !slices.Equal(readers, c.Invariants[:1]) || !op.MayChange(feature("Store", "stock")) || op.MayChange(feature("Item", "price")) {
		t.Errorf("Shop.items is read by %v, and the frame is %v", readers, op.Frame)
	}
	outcome := c.NewSimulator().Call(m, &Call{Operation: op, Receiver: self, Args: []Value{{eval.ObjectValue(item)}, nil}})
	if !slices.Equal(outcome.Exit, []Breach{{c.Invariants[0], store}}) || len(outcome.Post) > 0 || m.Container(item) != store {
		t.Errorf("the outcome is %+v", outcome)
	}
}
