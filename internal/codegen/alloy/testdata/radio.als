-- The metamodel radio and its OCL, as modelsmith export alloy writes them for Alloy 6.
--
-- Approximated:
-- * order: it is not kept for Network.overlaps, Mast.overlaps and Overlap.masts.

module radio

-- Classes -----------------------------------------------------------------------------------------

abstract sig Object {}

sig Network extends Object {
  Network_masts: some Mast,
  Network_mastsList: seq Mast,
  Network_overlaps: set Overlap
}

sig Mast extends Object {
  channel: one Channel,
  Mast_overlaps: some Overlap
}

sig Overlap extends Object { Overlap_masts: some Mast }

-- Values ------------------------------------------------------------------------------------------

abstract sig Channel {}
one sig low, middle, high extends Channel {}

-- Structure ---------------------------------------------------------------------------------------

fact opposites { Mast_overlaps = ~Overlap_masts }

fact multiplicities {
  all self: Mast | #self.Mast_overlaps >= 2 and #self.Mast_overlaps <= 4
  all self: Overlap | #self.Overlap_masts >= 2 and #self.Overlap_masts <= 2
}

fact lists {
  all self: Network |
    elems[self.Network_mastsList] = self.Network_masts and not hasDups[self.Network_mastsList]
}

fun contents: Object -> Object { Network_masts + Network_overlaps }
fun roots: set Object { Object - Object.contents }
fact containment { all o: Object | lone contents.o }

-- Functions ---------------------------------------------------------------------------------------

fun neighbours[self: Mast]: set Mast { self.Mast_overlaps.Overlap_masts - self }

-- Invariants --------------------------------------------------------------------------------------

-- masts->isUnique(m | m.channel)
pred Overlap_noInterference[self: Overlap] {
  all m: self.Overlap_masts, m2: self.Overlap_masts | m != m2 implies m.channel != m2.channel
}

-- neighbours()->size() = overlaps->size()
pred Mast_overlapsOnce[self: Mast] { #neighbours[self] = #self.Mast_overlaps }

-- neighbours()->collect(m | m.channel)->asSet()->size() = 2
pred Mast_handover[self: Mast] { #neighbours[self].channel = 2 }

-- let start : Mast = masts->asSequence()->first() in Set{start}->closure(m |
--   m.neighbours())->including(start)->includesAll(masts)
pred Network_connected[self: Network] {
  some first[self.Network_mastsList]
  all x: self.Network_masts |
    x in first[self.Network_mastsList].*{m: Mast, x: Mast | x in neighbours[m]} + first[self.Network_mastsList]
}

pred invariants {
  all self: Overlap | Overlap_noInterference[self]
  all self: Mast | Mast_overlapsOnce[self]
  all self: Mast | Mast_handover[self]
  all self: Network | Network_connected[self]
}

fact { invariants }

-- Bounds ------------------------------------------------------------------------------------------

fact bounds { some Object }

-- Commands ----------------------------------------------------------------------------------------

-- A valid model, as modelsmith find looks for one.
run instance {
  roots in Network
  some roots
} for 0 but 7 Object, 4 Int, 7 seq
