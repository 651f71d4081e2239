package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/modelsmith-dev/modelsmith/internal/diag"
	"github.com/modelsmith-dev/modelsmith/internal/generate"
	"github.com/modelsmith-dev/modelsmith/internal/model"
	"github.com/modelsmith-dev/modelsmith/internal/mtest"
	"github.com/modelsmith-dev/modelsmith/internal/notation"
	"github.com/modelsmith-dev/modelsmith/internal/ocl/syntax"
	"github.com/modelsmith-dev/modelsmith/internal/rewrite"
	"github.com/modelsmith-dev/modelsmith/internal/scenario/play"
	"github.com/modelsmith-dev/modelsmith/internal/sketch"
	"github.com/modelsmith-dev/modelsmith/internal/solve"
	"github.com/modelsmith-dev/modelsmith/internal/validate"
)

// A source gives the models that a test runs on:
//
//	models ::= STRING ("," STRING)* | "{" objects "}" | "every" "state" "of" STRING
//	         | N "generated" "models" (bounds | "where" OCL)*
type source struct {
	pos     diag.Pos
	path    string
	objects mtest.Objects
	varied  bool // it gives every state of the model in the file
	dials   []dial

	count  int // of models to generate
	bounds mtest.Bounds
	where  []*syntax.Expr

	located string     // its path from the working folder
	start   play.Start // once it is checked, unless it generates
	problem solve.Problem
}

func parseSources(p *notation.Parser) []*source {
	s := &source{pos: p.Pos()}
	switch {
	case p.Token.Kind == syntax.String:
		return notation.Commas(p, func() *source {
			path := p.String("the path of a model")
			return &source{pos: path.Pos, path: path.Text}
		})
	case p.Accept("every"):
		p.Expect("state", "of")
		s.path, s.varied = p.String("the path of a model").Text, true
	case p.Accept("{"):
		if s.objects.Parse(p); !p.Accept("}") {
			p.Expected(`an object or "}"`)
		}
	case p.Token.Kind == syntax.Integer:
		s.parseGenerated(p)
	default:
		p.Expected(`the path of a model, objects in braces, or such as "20 generated models"`)
	}
	s.pos = p.Since(s.pos)
	return []*source{s}
}

func (s *source) parseGenerated(p *notation.Parser) {
	if s.count = p.Count(); s.count == 0 {
		p.Fail(s.pos, "test/empty-bound", "a test needs at least one model")
	}
	if p.Expect("generated"); !p.Accept("model") {
		p.Expect("models")
	}
	for {
		switch {
		case mtest.AtBounds(p):
			s.bounds.Parse(p)
		case p.Accept("where"):
			s.where = append(s.where, p.Expression())
		default:
			return
		}
	}
}

func (s *source) name() string {
	if s.count > 0 {
		return diag.Count(s.count, "generated model")
	}
	if s.varied {
		return "every state of " + s.path
	}
	return cmp.Or(s.path, "the model")
}

// counted names so many of its models.
func (s *source) counted(n int) string {
	if s.varied {
		return diag.Count(n, "state") + " of " + s.path
	}
	return diag.Count(n, "generated model")
}

// load reads or binds the model, or poses the problem of generating some.
func (s *source) load(f *mtest.File, known map[string]*play.Start) error {
	switch {
	case s.count > 0:
		return s.pose(f)
	case s.path == "":
		return s.bind(f)
	}
	path, err := f.Locate(notation.Name{Text: s.path, Pos: s.pos})
	if err != nil {
		return err
	}
	if known[path] == nil {
		m, names, err := f.Language.ReadModel(path)
		if err != nil {
			return err
		}
		known[path] = &play.Start{Model: m, Names: names}
	}
	if s.start, s.dials = *known[path], nil; s.varied {
		return s.findDials(f.Language)
	}
	s.located = path
	return nil
}

func (s *source) bind(f *mtest.File) error {
	given, err := s.objects.Sketch(f)
	if err != nil {
		return err
	}
	bound := sketch.Bind(given, f.Project.Spec.Meta)
	if err := bound.Err(); err != nil {
		return err
	}
	var errs diag.List
	s.start = play.Start{Model: bound.Model, Names: bound.Names()}
	for _, v := range validate.New(f.Project.Spec).Check(bound.Model).Violations {
		errs.Add(bound.Sources[v.Object].Name.Pos, v.Code, "%s %s", s.start.Names[v.Object], v.Message)
	}
	return errs.Err()
}

func (s *source) pose(f *mtest.File) error {
	const attempts = 10
	bounds, err := s.bounds.Resolve(f)
	if err != nil {
		return err
	}
	var texts []*diag.Source
	for _, e := range s.where {
		texts = append(texts, &diag.Source{Text: e.Pos.Text(), Outer: func(at int) diag.Pos { return e.Pos.Source.At(e.Pos.Start+at, e.Pos.Start+at) }})
	}
	s.problem = solve.Problem{Spec: f.Project.Spec, Bounds: bounds.Bounds, Attempts: attempts, Timeout: f.Timeout}
	s.problem.Bounds.Where, err = solve.Conditions(f.Project.Spec, bounds.Bounds, texts)
	return err
}

// each shows many models in turn. The error says why there are none, or too few.
func (s *source) each(ctx context.Context, f *mtest.File, each func(play.Start)) error {
	if s.varied {
		s.everyState(ctx, f.Language, each)
		return ctx.Err()
	}
	search, err := solve.Prepare(ctx, s.problem, f.Seed)
	if err != nil {
		return err
	}
	options := f.Colony
	if options.Models, options.Seed = s.count, f.Seed; s.problem.Bounds.Size != nil {
		options.Elites = generate.ElitesFor(min(s.problem.Bounds.Size.Max, solve.MaxSize))
	}
	keep := func(m, _ *model.Model) *model.Model { return inFileOrder(m) }
	_, err = generate.Run(ctx, search, options, func() generate.Renderer[*model.Model] { return keep }, func(_ int, m *model.Model) error {
		each(play.Start{Model: m, Names: rewrite.Names(m, nil)})
		return nil
	})
	return err
}

// inFileOrder copies a model with its objects in the order in which it is printed, since that decides
// which match is the first.
func inFileOrder(m *model.Model) *model.Model {
	drawn, order := sketch.Of(m, func(model.Object) diag.Pos { return diag.Pos{} }), make([]int, m.End())
	for i, o := range slices.Collect(m.Objects()) {
		order[o] = i
	}
	sorted := &sketch.Sketch{}
	for _, o := range m.TopDown() {
		sorted.Objects = append(sorted.Objects, drawn.Objects[order[o]])
	}
	return sketch.Bind(sorted, m.Meta).Model
}

func noModels(err error) *mtest.Result {
	if _, none := errors.AsType[*solve.NoModel](err); none {
		return &mtest.Result{Status: mtest.Failed, Outcome: play.NotExecuted, Summary: "not executed: " + err.Error()}
	}
	return &mtest.Result{Status: mtest.Undecided, Outcome: play.NotExecuted, Summary: fmt.Sprintf("not executed on all its models: %v", err)}
}

// text returns the clause that gives a scenario one of its models.
func (s *source) text(start play.Start) string {
	switch {
	case s.located != "":
		return "on " + strconv.Quote(s.path)
	case s.count == 0 && !s.varied:
		return "on " + s.pos.Text()
	}
	return "on {\n" + indent(sketch.PrintNamed(start.Model, start.Names)) + "}"
}
