-- The metamodel module and its OCL, as modelsmith export alloy writes them for Alloy 6.
--
-- LEFT OUT, so that an instance may be no valid model, and a check may miss a fault:
-- * part of invariant sig::shouts: toUpperCase needs the characters of a string.
-- * invariant Object::fraction: Alloy has no real numbers such as 2.5.
-- * invariant Object::vast: 100000 needs integers of 18 bits, more than Alloy can hold here.
-- * invariant sig::circular: reaches is recursive, and takes parameters or gives what no field can
--   hold.
--
-- Approximated:
-- * invariant String::chosen: it takes several objects in an arbitrary order.
-- * sig::depth: where its recursion would never end, it has any value that fits its body; its
--   values stay from -16 to 16.
-- * integers: they have 8 bits, so only values from -128 to 127 are tried.
-- * integers: to leave room for arithmetic, the values of Object.marks stay from -16 to 16.
-- * reals: only whole numbers are tried for Object.größe.
-- * strings: each is an atom with a length of at most 16 and no characters; a model has up to 6.
-- * bags: only lists of up to 4 values are tried for Object.marks.

module module_

-- Classes -----------------------------------------------------------------------------------------

abstract sig AnyObject { precedes: set AnyObject }

abstract sig sig_ extends AnyObject {
  sig_all: lone Text,
  sig_next: lone sig_,
  depth: lone Int
}

sig Object = PlainObject + String_ {
  größe: one Int,
  a_b: one Int_,
  marks: set Int,
  marksList: seq Int
}

sig PlainObject extends AnyObject {}

sig String_ extends sig_ {
  String_steps: set Object,
  String_stepsList: seq Object
}

abstract sig univ_ extends AnyObject {}

-- Values ------------------------------------------------------------------------------------------

abstract sig Int_ {}
one sig Int_none, True, Int_String extends Int_ {}
sig Text { length: one Int }
one sig Text___________run__ extends Text {} -- "*/ -- \"\n} run {"

-- Structure ---------------------------------------------------------------------------------------

fact noInstances { no univ_ }
fact keys { all v: Text | lone sig_all.v }

fact lists {
  all self: Object | elems[self.marksList] = self.marks
  all self: String_ |
    elems[self.String_stepsList] = self.String_steps and not hasDups[self.String_stepsList]
}

fun contents: AnyObject -> AnyObject { String_steps }
fun roots: set AnyObject { AnyObject - AnyObject.contents }
fact containment { all o: AnyObject | lone contents.o and o not in o.^contents }

fact totalOrder {
  all o: AnyObject | o.precedes + precedes.o = AnyObject - o
  no iden & ^precedes
}

fact ranges {
  Object.marks in between[-16, 16]
  Text.length in between[0, 16]
  lone length.0
  Text___________run__.length = 15
}

-- Functions ---------------------------------------------------------------------------------------

fun between[low, high: Int]: set Int { {i: Int | low <= i and i <= high} }

-- Recursion ---------------------------------------------------------------------------------------

sig depth_isInvalid in sig_ {}

-- if next = null then 0 else next.depth() + 1 endif
fact depth_definition {
  all self: sig_ |
    ((some self.sig_next and (self.sig_next in depth_isInvalid or no self.sig_next.depth))
      implies self in depth_isInvalid)
    and ((no self.sig_next or (self.sig_next not in depth_isInvalid and some self.sig_next.depth))
      implies (self not in depth_isInvalid
        and self.depth = (no self.sig_next => 0 else plus[self.sig_next.depth, 1])
        and self.depth in between[-16, 16]))
}

-- Invariants --------------------------------------------------------------------------------------

-- all <> '*/ -- "\n} run {' and all.size() > 2
pred sig_fact[self: sig_] {
  self.sig_all != Text___________run__
  some self.sig_all
  self.sig_all.length > 2
}

-- next <> self and all.toUpperCase() = all
pred sig_shouts[self: sig_] {
  self.sig_next != self
  -- LEFT OUT: toUpperCase needs the characters of a string
}

-- depth() < 3
pred sig_shallow[self: sig_] {
  self not in depth_isInvalid
  some self.depth
  self.depth < 3
}

-- größe < 2.5
pred Object_fraction[self: Object] {
  -- LEFT OUT: Alloy has no real numbers such as 2.5
}

-- größe >= 1.0
pred Object_whole[self: Object] { self.größe >= 1 }

-- marks->forAll(run | run < 100000)
pred Object_vast[self: Object] {
  -- LEFT OUT: 100000 needs integers of 18 bits, more than Alloy can hold here
}

-- marks->count(2) = 2 and marks->sum() = 5
pred Object_twice[self: Object] {
  (sum i: inds[self.marksList] | (self.marksList[i] = 2 => 1 else 0)) = 2
  (sum i: inds[self.marksList] | self.marksList[i]) = 5
}

-- _'a$b' <> Int::none
pred Object_literal[self: Object] { self.a_b != Int_none }

-- steps->notEmpty() and steps->first().größe < steps->last().größe
pred String_ordered[self: String_] {
  some self.String_steps
  some first[self.String_stepsList]
  some last[self.String_stepsList]
  first[self.String_stepsList].größe < last[self.String_stepsList].größe
}

-- steps->any(größe > 1) <> self
pred String_chosen[self: String_] {
  some {x: self.String_steps | x.größe > 1}
  {x: self.String_steps | x.größe > 1} - {x: self.String_steps | x.größe > 1}.precedes != self
}

-- reaches(self)
pred sig_circular[self: sig_] {
  -- LEFT OUT: reaches is recursive, and takes parameters or gives what no field can hold
}

pred invariants {
  all self: sig_ | sig_fact[self]
  all self: sig_ | sig_shouts[self]
  all self: sig_ | sig_shallow[self]
  all self: Object | Object_fraction[self]
  all self: Object | Object_whole[self]
  all self: Object | Object_vast[self]
  all self: Object | Object_twice[self]
  all self: Object | Object_literal[self]
  all self: String_ | String_ordered[self]
  all self: String_ | String_chosen[self]
  all self: sig_ | sig_circular[self]
}

fact { invariants }

-- Bounds ------------------------------------------------------------------------------------------

fact bounds { some AnyObject }

-- Commands ----------------------------------------------------------------------------------------

-- A valid model, as modelsmith find looks for one.
run instance {
  roots in sig_
  some roots
} for 0 but 4 AnyObject, 6 Text, 8 Int, 4 seq
