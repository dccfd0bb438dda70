import Klarner.Counterexample.Certificate
import Klarner.Cube.Directions

/-!
# The finite checks on a certificate

A line meets at most one queen of the torus, and two linear congruences say which. So the checks
take a few steps for each block and each listed queen, rather than for each of the n² queens.
The kernel is slow with integers, so they are replaced by their residues. `letI` is a `let` that is
written out in place, which spares the kernel a step.
-/

namespace Klarner.Certificate

variable (c : Certificate)

/-- A multiple of the torus's side, so large that no point of a line wraps around into the torus. -/
def modulus : Nat := c.side * (3 * c.n / c.side + 1)

def residue (i : Int) : Nat := (i % c.modulus).toNat

def totient (q : Nat) : Nat := (List.range q).countP (Nat.gcd q · == 1)

/-- A direction, with what is worked out once for all its lines. -/
structure Way where
  (dx dy dz : Nat)
  /-- −offset. -/
  shift : Nat
  /-- A point's *lead* is x if the direction changes x, and else y. It is −(backX·x + backY·y). -/
  (backX backY : Nat)
  /-- The inverse of the plane's `step`. -/
  planeInverse : Nat
  /-- This power of a unit mod p is its inverse. -/
  exponent : Nat

def way (d : Cell) : Way where
  dx := c.residue d.x
  dy := c.residue d.y
  dz := c.residue d.z
  shift := c.residue (-c.offset)
  backX := c.residue (-d.x)
  backY := c.residue (d.x - 1)
  planeInverse := c.residue (d.z - c.A * d.x - c.B * d.y) ^ (totient c.m - 1) % c.m
  exponent := totient c.p - 1

open Kernel

/-- What one step adds to z − a·x − b·y mod q. -/
def Way.step (w : Way) (q a b : Nat) : Nat := (w.dz + q.pred * (a * w.dx + b * w.dy)) % q

/-- The inverse of the `step` of a block whose code is slopes·p + c. -/
def blockInverse (w : Way) (slopes : Nat) : Nat :=
  (w.step c.p (slopes / c.p) slopes).pow w.exponent % c.p

/-- The line through a cell of the cube, as its point with lead 0 in the torus's coordinates. -/
def line (w : Way) (P : Point) : Point :=
  letI back := ((P.x + w.shift) * w.backX + (P.y + w.shift) * w.backY) % c.modulus
  ⟨P.x + w.shift + back * w.dx, P.y + w.shift + back * w.dy, P.z + w.shift + back * w.dz⟩

/-- The only point of a line that can be a queen of the torus. First t steps lead to its block, and
then s strides of m steps to its place in the block. -/
def crossing (w : Way) (L : Point) : Point :=
  letI t := (c.A * L.x + c.B * L.y + c.C + c.m.pred * L.z) * w.planeInverse % c.m
  letI x := L.x + t * w.dx
  letI y := L.y + t * w.dy
  letI z := L.z + t * w.dz
  letI code := c.block x y
  letI s := (c.fibre code x y + c.p.pred * (z / c.m)) * force (code / c.p) (c.blockInverse w) % c.p
  ⟨(x + c.m * s * w.dx) % c.modulus, (y + c.m * s * w.dy) % c.modulus, (z + c.m * s * w.dz) % c.modulus⟩

def lines (w : Way) : List Point := map (fun q => c.line w (c.cell q)) c.listed

/-- The line of each listed queen has its crossing outside the torus, or in a listed column. -/
def sparesTorus (w : Way) : Bool :=
  let marks := c.marks
  all (c.lines w) fun L =>
    letI P := c.crossing w L
    either (c.side.ble P.z) <| either (c.side.ble P.y) <| either (c.side.ble P.x) <|
      c.marked marks (P.x + c.offset) (P.y + c.offset)

/-- A number for the line of each listed queen. -/
def keys (w : Way) : List Nat :=
  c.lines w |> map fun L => (L.x + L.y) % c.modulus + c.modulus * (L.z % c.modulus)

/-- The plane is a cube mod m, and each block is one mod p. -/
def toroidal : Bool :=
  let ways := map c.way directions
  let residues := countdown id c.m []
  all ways (fun w => (w.step c.m c.A c.B * w.planeInverse % c.m).beq 1) &&
    all residues fun x => all residues fun y => force (c.block x y / c.p) fun slopes =>
      all ways fun w => (w.step c.p (slopes / c.p) slopes * c.blockInverse w slopes % c.p).beq 1

/-- The torus lies in the cube, and every column outside it is listed. -/
def bordered : Bool :=
  let marks := c.marks
  let places := countdown id c.n []
  Nat.blt 0 c.side && (c.side + c.offset).ble c.n &&
    all places fun i => c.offset.ble i && i.blt (c.side + c.offset) ||
      all places fun j => c.marked marks i j && c.marked marks j i

end Klarner.Certificate
