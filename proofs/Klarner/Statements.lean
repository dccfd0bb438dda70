/-!
# What is proved

This file and Lean are all that you have to trust. It holds no proofs: there is one theorem
for each of the statements at the end, in `Klarner.lean` or, for the last, in `EveryGcd.lean`.

To read it: `Nat` is 0, 1, 2, …, `Int` is the integers, and `a i` is a(i). A `Prop` is a statement.
`P → Q → R` says "if P and Q, then R". A `structure … : Prop` holds when all its named lines do.
-/

namespace Klarner

/-- i is one of 1, …, n. -/
def UpTo (n : Nat) (i : Int) : Prop := 1 ≤ i ∧ i ≤ n

/-- d is −1, 0 or 1. -/
def IsStep (d : Int) : Prop := d = -1 ∨ d = 0 ∨ d = 1

/-! ## Slater's problem -/

/-- Each i in 1..n has its own partner a(i) in n+1..2n, and the 2n numbers a(i) ± i all differ. -/
structure IsPairing (n : Nat) (a : Int → Int) : Prop where
  in_range           : ∀ i, UpTo n i → n + 1 ≤ a i ∧ a i ≤ 2 * n
  partners_differ    : ∀ i j, UpTo n i → UpTo n j → i ≠ j → a i ≠ a j
  sums_differ        : ∀ i j, UpTo n i → UpTo n j → i ≠ j → a i + i ≠ a j + j
  differences_differ : ∀ i j, UpTo n i → UpTo n j → i ≠ j → a i - i ≠ a j - j
  sum_ne_difference  : ∀ i j, UpTo n i → UpTo n j → a i + i ≠ a j - j

/-! ## Reflecting boards -/

structure Square where
  (row column : Int)

/-- A queen goes from p to q by t steps in one of the 8 directions. Row 0 is a mirror, so a move
that would end in row −r ends in row r. (`natAbs` is the absolute value.) -/
def ReflectingMove (p q : Square) : Prop :=
  ∃ t dr dc : Int, t > 0 ∧ IsStep dr ∧ IsStep dc ∧ ¬(dr = 0 ∧ dc = 0) ∧
    q.row = (p.row + t * dr).natAbs ∧ q.column = p.column + t * dc

/-- n different squares of the n×n board, no two of them a move apart. -/
structure IsReflectingBoard (n : Nat) (queens : List Square) : Prop where
  count     : queens.length = n
  different : queens.Nodup  -- no duplicates
  inside    : ∀ p ∈ queens, UpTo n p.row ∧ UpTo n p.column
  peaceful  : ∀ p ∈ queens, ∀ q ∈ queens, p ≠ q → ¬ReflectingMove p q

/-! ## The cube -/

structure Cell where
  (x y z : Int)

/-- A queen goes from p to q by t steps in one of the 26 directions. -/
def QueenMove (p q : Cell) : Prop :=
  ∃ t dx dy dz : Int, t > 0 ∧ IsStep dx ∧ IsStep dy ∧ IsStep dz ∧ ¬(dx = 0 ∧ dy = 0 ∧ dz = 0) ∧
    q.x = p.x + t * dx ∧ q.y = p.y + t * dy ∧ q.z = p.z + t * dz

/-- n² different cells of the n×n×n cube, no two of them a move apart. -/
structure IsCube (n : Nat) (queens : List Cell) : Prop where
  count     : queens.length = n * n
  different : queens.Nodup
  inside    : ∀ p ∈ queens, UpTo n p.x ∧ UpTo n p.y ∧ UpTo n p.z
  peaceful  : ∀ p ∈ queens, ∀ q ∈ queens, ¬QueenMove p q

/-- n² queens fit in the cube of order n. -/
def QueensFit (n : Nat) : Prop := ∃ queens, IsCube n queens

/-! ## The statements -/

def Statement.slater : Prop :=
  ∀ n : Nat, n ≥ 1 → ((∃ a, IsPairing n a) ↔ (n ≠ 2 ∧ n ≠ 3 ∧ n ≠ 6))

def Statement.slater_iff_reflecting : Prop :=
  ∀ n : Nat, (∃ a, IsPairing n a) ↔ (∃ queens, IsReflectingBoard n queens)

def Statement.klarner_cube : Prop :=
  ∀ n : Nat, Nat.gcd n 210 = 1 → QueensFit n

def Statement.product : Prop :=
  ∀ n m : Nat, QueensFit n → Nat.gcd m 210 = 1 → QueensFit (n * m)

def Statement.small_counterexample : Prop :=
  QueensFit 1652 ∧ Nat.gcd 1652 210 ≠ 1

def Statement.counterexample : Prop :=
  ∃ n : Nat, n > 0 ∧ 7 ∣ n ∧ QueensFit n

def Statement.no_small_cube : Prop :=
  ∀ n ∈ [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14], ¬QueensFit n

def Statement.every_gcd : Prop :=
  ∀ g : Nat, g ∣ 210 → ∀ bound : Nat, ∃ n > bound, Nat.gcd n 210 = g ∧ QueensFit n

end Klarner
