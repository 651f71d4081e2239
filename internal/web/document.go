package web

import (
	"context"
	"io"
	"strconv"
	"sync"

	"github.com/modelsmith-dev/modelsmith"
	"github.com/modelsmith-dev/modelsmith/internal/diag"
)

// A Document is a result, as a view shows it.
type Document struct {
	view     string // that shows it in a report
	body     any
	figures  []*figure // which the body names by number, from 1
	download *download
	command  string // if the work changed the one that was announced
	revision int
	steps    int // of all its traces
}

// A figure is drawn when it is first looked at.
type figure struct {
	draw  func(context.Context) (*modelsmith.Picture, error)
	rank  int // a report that grows too large does without those of the highest
	mutex sync.Mutex
	drawn *event
}

type download struct {
	name  string
	write func(context.Context, io.Writer) error
}

// A drawing is a picture, with what a click on each of its boxes shows.
type drawing struct {
	*modelsmith.Picture
	SVG   string            `json:"svg"`
	Parts []modelsmith.Part `json:"parts"`
}

// addFigure returns the number of a new figure.
func (d *Document) addFigure(draw func(context.Context) (*modelsmith.Picture, error)) int {
	d.figures = append(d.figures, &figure{draw: draw})
	return len(d.figures)
}

// event keeps what it has drawn, unless that was cut short.
func (f *figure) event(ctx context.Context) event {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.drawn != nil {
		return *f.drawn
	}
	e := f.drawAnew(ctx)
	if ctx.Err() == nil {
		f.drawn = &e
	}
	return e
}

func (f *figure) drawAnew(ctx context.Context) (e event) {
	defer diag.Catch(func(err error) { e = event{Errors: modelsmith.Diagnostics(err)} })
	picture, err := f.draw(ctx)
	if picture == nil && err == nil {
		err = diag.New(diag.Pos{}, "draw/empty", "there is nothing to draw")
	}
	if err != nil {
		return event{Errors: modelsmith.Diagnostics(err)}
	}
	svg, _ := picture.Bytes("svg")
	return event{Result: drawing{picture, string(svg), picture.Parts()}}
}

// legible is the most boxes that are drawn unasked. Of anything larger a part is.
const legible = 200

// legibly narrows the options for a large model, or with none for a large metamodel, to its first box
// and, if they are few enough, those next to it.
func legibly(ctx context.Context, spec *modelsmith.Spec, m *modelsmith.Model, opts modelsmith.DrawOptions) modelsmith.DrawOptions {
	if m != nil && m.Size() > legible {
		opts.Around = words(m.RootName())
	} else if classes := spec.Outline().Classes; m == nil && len(classes) > legible {
		opts.Around = words(classes[0].Name)
	} else {
		return opts
	}
	opts.Depth = 0
	if alone, err := drawAs(ctx, spec, m, opts); err == nil && neighbours(alone.Parts()[0]) <= legible {
		opts.Depth = 1
	}
	return opts
}

func neighbours(part modelsmith.Part) (n int) {
	for _, slot := range part.Slots {
		if slot.Links {
			n += len(slot.Values) + slot.More
		}
	}
	return n
}

func drawAs(ctx context.Context, spec *modelsmith.Spec, m *modelsmith.Model, opts modelsmith.DrawOptions) (*modelsmith.Picture, error) {
	if m == nil {
		return spec.Draw(opts)
	}
	return spec.DrawModel(ctx, m, opts)
}

func (d *Document) addPictureOf(spec *modelsmith.Spec, m *modelsmith.Model) int {
	return d.addFigure(func(ctx context.Context) (*modelsmith.Picture, error) {
		return drawAs(ctx, spec, m, legibly(ctx, spec, m, modelsmith.DrawOptions{}))
	})
}

func drawFlags(opts modelsmith.DrawOptions) (args []string) {
	for _, name := range opts.Around {
		args = append(args, "--around", name, "--depth", strconv.Itoa(opts.Depth))
	}
	return args
}
