package codegen

const libraryMetamodel = `
A { n:Int[1,1] l:Long[1,1] r:Real[1,1] on:Bool[1,1] s:String t:String[1,1] c:Colour d:Date ns:Int[0,*]~ *parts:A[0,*] next:A peers:B[0,*] }
B < A { }
M { tag:String owners:A[0,*] }
Box { *items:A[0,*] }
C < B M { }
`

const libraryDefinitions = `
context A def: depth : Integer = if oclContainer() = null then 0 else oclContainer().oclAsType(A).depth + 1 endif
context A def: twice(x : Real) : Real = x * 2
context A def: kind() : String = 'a'
context B def: kind() : String = self.A::kind() + 'b'
context M def: label : String = tag
context Integer def: square() : Integer = self * self
context OclAny def: size2() : Integer = 0
context C def: size2() : Integer = 3
`

// Each line is compared with the evaluator, on objects of A.
const libraryExpressions = `
l * l + n - l > l * 2
Sequence{n + n, n * n, -n, n.abs(), n.mod(3), n.div(-1), l.div(n), l.mod(n), 7.div(2)}
Sequence{r + n, r * r, r / n, l / 2, 0.1 + 0.2}
Sequence{r.floor() = 0, r.round() > 0, 2.5.round() = 3, (-2.5).round() = -2, r.abs() = r, n.toInteger() = n, l < r, l = r}
Sequence{n.max(r), n.min(2), n.toUnlimitedNatural()}
Sequence{depth, twice(n), twice(r), n.square(), size2()}
kind() + next.kind()
twice(null)
Set{1, 1.0, n, null}->size()
Sequence{Set{1} = Bag{1}, Set{1, 2} = Set{2, 1.0}, Sequence{1, 2} = Sequence{2, 1}, Set{Set{n}}->includes(Set{1})}
Sequence{s < t, s.compareTo(t), s >= 'b', '\uFFFD' < t}
d < next.d or d = next.d
Sequence{t.size(), t.indexOf('é'), t.lastIndexOf('a'), t.characters()->size()}
t.at(1) + t.substring(1, 2).concat('ß*/\\u0022"').toUpperCase().toLowerCase() + ' x\n'.trim().toUpper().toLower()
Sequence{t.startsWith('a'), t.endsWith('a'), t.equalsIgnoreCase('AA'), t.matches('a|aa|\\p{Alpha}{41}'), 'true'.toBoolean()}
Sequence{t.replaceAll('(a)', '$1-'), t.replaceFirst('a', '\\$'), t.substituteAll('a', 'b'), t.substituteFirst('a', '$')}
t.matches('(')
Sequence{'a b'.tokenize(), 'a,b'.tokenize(','), 'a,b'.tokenize(',', true)}
Sequence{'12'.toInteger(), '1e3'.toReal(), '99999999999999999999'.toInteger() - '99999999999999999998'.toInteger()}
t.toInteger()
Sequence{n.toString(), r.toString(), on.toString(), c.toString(), s.toString(), 1e-7.toString(), (if on then 1 else 2.0 endif).toString()}
Sequence{ns->count(1), ns->sum(), ns->collect(x | x * l)->sum() > 0, ns->collect(x | x / 2)->sum()}
Sequence{ns->first(), ns->last(), ns->at(2), ns->max(), ns->min()}
ns->indexOf(1)
ns->reverse()->append(l)->prepend(null)->appendAll(ns)->prependAll(Sequence{0.5})->insertAt(2, 7)->subSequence(1, 3)
OrderedSet{1, 2, 3}->append(1)->insertAt(3, n)->subOrderedSet(2, 3)
Sequence{ns->asBag()->intersection(Bag{1, 1, 2}), ns->asSet()->symmetricDifference(Set{0, 1}), ns->asSet() - Set{1}, ns->union(ns)}
ns->collectNested(x | Set{x, 1})->flatten()
ns->sortedBy(x | -x)
parts->sortedBy(s).t
ns->iterate(x; all : Sequence(Integer) = Sequence{} | all->including(x * all->size()))
Sequence{1..parts->size()}->product(Set{s})
let all : Collection(Integer) = ns in all->including(1)->union(Set{2})
let x = next.n in if next = null then 0 else x endif
let x = next.n in on or x > 0
let x = next.n in x > 0 and on
next?.next?.s
Sequence{on xor null, null and on, null or on, not null, on implies null}
ns->forAll(x | if x = 0 then null else 1 / (x - 1) > 0 endif)
ns->exists(x | if x = 0 then null else 1 / (x - 1) > 0 endif)
Sequence{ns->isUnique(x | x), ns->one(x | x = 1), peers->includesAll(parts), parts->excludesAll(peers), (1 / n).oclIsInvalid(), next.s.oclIsUndefined()}
self->closure(next)
self->closure(x : A | x.peers)->selectByKind(M).label
self->closure(parts)->selectByType(B)
eAllContents()->union(eCrossReferences())
eContainingFeature().name
Sequence{self.m->size(), self.box = null}
Sequence{next.oclIsKindOf(M), next.oclIsTypeOf(B), oclIsKindOf(B), oclType().name = 'C', oclType().conformsTo(B), oclIsKindOf(next.oclType())}
next.oclIsKindOf(oclType())
next.oclAsType(M).tag
Sequence{oclType().allInstances()->size(), Colour.allInstances()->size(), Boolean.allInstances()->size()}
let x : OclAny = if on then n else s endif in Sequence{x.oclIsKindOf(Real), x.oclIsTypeOf(String), x = 1}
Sequence{c.oclIsKindOf(Colour), c.oclIsKindOf(B), c.oclIsTypeOf(Colour), d.oclIsKindOf(String), s.oclIsKindOf(B), n.oclIsTypeOf(B)}
let x : OclAny = if on then n else s endif in x.oclAsType(Integer) + 1
Sequence{c = Colour::red, c = next.c, s = next.s, on = true, next = self, n = null}
Tuple{a = n, b = ns}.b->including(Tuple{a = 1}.a)
Set{Tuple{a = n, b = s}, Tuple{a = 1.0, b = s}}->size()
Map{1 with 'a', n with t}->including(2, s)->excluding(0)
Sequence{Map{1 with s}->at(n), Map{n with 1}->keys(), Map{n with 1}->values()}
Sequence{Map{1 with 1}->includesMap(Map{n with 1}), Map{1 with 1}->excludesMap(Map{n with 1}), Map{1 with 1}->includingMap(Map{n with 2})->excludingMap(Map{1 with 1})->size()}
ns->collectBy(x | x + 1)->size()
`
