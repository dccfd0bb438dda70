import Klarner.Kernel

/-!
# The certificate of a bordered cube, as `klarner lean counterexample` packs it

Coordinates count from 0. The torus has its own, which are those of the cube less the offset.
-/

namespace Klarner

/-- A torus of order p·m inside a cube of order n, and listed queens that override its columns. -/
structure Certificate where
  (n p m offset A B C blockBits queenBits : Nat)
  /-- Digit y₀ of entry x₀ is the *code* (a·p + b)·p + c of the block at (x₀, y₀). -/
  blocks : List Nat
  /-- Slab i has the listed queens with x = 16i + x′ and x′ < 16: how many they are, and a number
  with the digit (x′·n + y)·n + z for each. -/
  slabs : List (Nat × Nat)

structure Point where
  (x y z : Nat)

namespace Certificate

variable (c : Certificate)

section
open Kernel

def side : Nat := c.p * c.m

def block (x y : Nat) : Nat :=
  force (x % c.m) fun x₀ => digit c.blockBits (nth c.blocks x₀) (y % c.m)

/-- a·u + b·v + c mod p, for the block with this code. -/
def fibre (code x y : Nat) : Nat := code / c.p / c.p * (x / c.m) + code / c.p * (y / c.m) + code

/-- (x·n + y)·n + z for each listed queen. -/
def listed : List Nat :=
  c.slabs.zipIdx.foldr (init := []) fun ((count, digits), i) =>
    countdown (fun j => 16 * i * c.n * c.n + digit c.queenBits digits j) count

def cell (q : Nat) : Point := ⟨q / c.n / c.n, q / c.n % c.n, q % c.n⟩

/-- For each slab, the set of its listed columns. -/
def marks : List Nat := c.slabs |> map fun (count, digits) =>
  foldl (fun set q => set ||| 1 <<< (q / c.n)) 0 (countdown (digit c.queenBits digits) count [])

/-- `marks` is a parameter so that compiled code works it out only once. -/
def marked (marks : List Nat) (x y : Nat) : Bool :=
  force (x / 16) fun i => bit (nth marks i) (x % 16 * c.n + y)

end

def OnTorus (x y z : Nat) : Prop :=
  (c.m : Int) ∣ (c.A * x + c.B * y + c.C : Nat) - z ∧
    (c.p : Int) ∣ c.fibre (c.block x y) x y - (z / c.m : Nat)

/-- A queen of the torus, overridden or not. -/
def Inner (P : Point) : Prop := P.x < c.side ∧ P.y < c.side ∧ P.z < c.side ∧ c.OnTorus P.x P.y P.z

/-- The queens of the cube. -/
inductive Queen (x y z : Int) : Prop
  | listed (q : Nat) : q ∈ c.listed → x = (c.cell q).x → y = (c.cell q).y → z = (c.cell q).z → Queen x y z
  | inner (P : Point) : c.Inner P → ¬c.marked c.marks (P.x + c.offset) (P.y + c.offset) →
    x = P.x + c.offset → y = P.y + c.offset → z = P.z + c.offset → Queen x y z

end Klarner.Certificate
