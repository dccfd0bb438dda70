import Klarner.Cube.Product
import Klarner.Slater.Reflecting

/-! # The definitions accept real solutions, and reject near misses -/

namespace Klarner.Examples

/-! ## Pairings -/

def partners (list : List Int) (i : Int) : Int := list.getD (i - 1).toNat 0

instance (n : Nat) (a : Int → Int) : Decidable (IsPairing n a) :=
  decidable_of_iff (∀ i ∈ upTo n, (n + 1 ≤ a i ∧ a i ≤ 2 * n) ∧ ∀ j ∈ upTo n, a i + i ≠ a j - j ∧
      (i ≠ j → a i ≠ a j ∧ a i + i ≠ a j + j ∧ a i - i ≠ a j - j)) <| by
    simp only [mem_upTo]
    exact ⟨fun _ => by constructor <;> grind only, fun ⟨_, _, _, _, _⟩ => by grind only⟩

example : IsPairing 4 (partners [6, 8, 5, 7]) := by decide
example : IsPairing 8 (partners [13, 9, 16, 14, 11, 15, 10, 12]) := by decide

-- Each of these has one kind of fault.
example : ¬IsPairing 4 (partners [7, 9, 6, 8]) := by decide  -- 9 is too large
example : ¬IsPairing 4 (partners [6, 8, 5, 8]) := by decide  -- 8 twice
example : ¬IsPairing 4 (partners [8, 7, 6, 5]) := by decide  -- 8 + 1 = 7 + 2
example : ¬IsPairing 4 (partners [5, 6, 7, 8]) := by decide  -- 5 − 1 = 6 − 2
example : ¬IsPairing 7 (partners [9, 11, 13, 8, 10, 12, 14]) := by decide  -- 9 + 1 = 13 − 3

/-! ## Reflecting boards -/

instance (d : Int) : Decidable (IsStep d) := inferInstanceAs (Decidable (_ ∨ _))

def board (columns : List Int) : List Square := columns.mapIdx fun i j => ⟨i + 1, j⟩

example : IsReflectingBoard 4 [⟨1, 2⟩, ⟨2, 4⟩, ⟨3, 1⟩, ⟨4, 3⟩] :=
  IsPairing.board (a := partners [6, 8, 5, 7]) (by decide)

theorem not_board {n : Nat} {queens : List Square} (p q : Square) (t dr dc : Int)
    (h : p ∈ queens ∧ q ∈ queens ∧ p ≠ q ∧ t > 0 ∧ IsStep dr ∧ IsStep dc ∧ ¬(dr = 0 ∧ dc = 0) ∧
      q.row = (p.row + t * dr).natAbs ∧ q.column = p.column + t * dc := by decide) :
    ¬IsReflectingBoard n queens :=
  fun board => board.peaceful p h.1 q h.2.1 h.2.2.1 ⟨t, dr, dc, h.2.2.2⟩

-- A row, a column, a diagonal, and a solution of the plain queens problem with one bounce.
example : ¬IsReflectingBoard 4 [⟨1, 2⟩, ⟨2, 4⟩, ⟨4, 1⟩, ⟨4, 3⟩] := not_board ⟨4, 1⟩ ⟨4, 3⟩ 2 0 1
example : ¬IsReflectingBoard 4 (board [2, 4, 1, 4]) := not_board ⟨2, 4⟩ ⟨4, 4⟩ 2 1 0
example : ¬IsReflectingBoard 4 (board [1, 2, 3, 4]) := not_board ⟨1, 1⟩ ⟨2, 2⟩ 1 1 1
example : ¬IsReflectingBoard 7 (board [2, 4, 6, 1, 3, 5, 7]) := not_board ⟨1, 2⟩ ⟨3, 6⟩ 4 (-1) 1

/-! ## The cube -/

instance (p q : Cell) : Decidable (QueenMove p q) :=
  let t : Int := max (q.x - p.x).natAbs (max (q.y - p.y).natAbs (q.z - p.z).natAbs)
  decidable_of_iff (0 < t ∧ Near t p.x q.x ∧ Near t p.y q.y ∧ Near t p.z q.z) <| by
    rw [queenMove_iff, ne_eq, Cell.eq_iff]
    refine ⟨fun h => ⟨by omega, t, h⟩, fun ⟨_, s, _, near⟩ => ?_⟩
    have : t = s := by unfold Near at near; omega
    simp [*]

/-- The middle of a 5×5×5 cube attacks two cells in each of 26 directions, and no others. -/
example : ((grid 5).flatMap fun (x, y) => (upTo 5).filter (QueenMove ⟨3, 3, 3⟩ ⟨x, y, ·⟩)).length = 52 := by
  decide +kernel

/-- The z of the queen above each (x, y). -/
def square : List (List Int) := [
  [ 1,  5,  9,  2,  6, 10,  3,  7, 11,  4,  8],
  [ 3,  7, 11,  4,  8,  1,  5,  9,  2,  6, 10],
  [ 5,  9,  2,  6, 10,  3,  7, 11,  4,  8,  1],
  [ 7, 11,  4,  8,  1,  5,  9,  2,  6, 10,  3],
  [ 9,  2,  6, 10,  3,  7, 11,  4,  8,  1,  5],
  [11,  4,  8,  1,  5,  9,  2,  6, 10,  3,  7],
  [ 2,  6, 10,  3,  7, 11,  4,  8,  1,  5,  9],
  [ 4,  8,  1,  5,  9,  2,  6, 10,  3,  7, 11],
  [ 6, 10,  3,  7, 11,  4,  8,  1,  5,  9,  2],
  [ 8,  1,  5,  9,  2,  6, 10,  3,  7, 11,  4],
  [10,  3,  7, 11,  4,  8,  1,  5,  9,  2,  6]]

def eleven : List Cell := (square.mapIdx fun x row => row.mapIdx fun y z => ⟨x + 1, y + 1, z⟩).flatten

example : IsCube 11 eleven := by
  rw [show eleven = queensOf 11 (fun x y => (2 * x + 4 * y) % 11) by decide +kernel]
  exact isCube_of_coprime rfl

-- A queen too few, a queen twice, and a cube that is moved out of its box.
example : ¬IsCube 11 eleven.tail := fun h => absurd h.count (by decide +kernel)
example : ¬IsCube 11 (⟨11, 11, 6⟩ :: eleven.tail) :=
  fun h => (List.nodup_cons.1 h.different).1 (by decide +kernel)
example : ¬IsCube 11 (eleven.map fun p => { p with z := p.z + 1 }) :=
  fun h => absurd h.inside (by decide +kernel)

/-- 121 cells on z = a·x + b·y mod 11, counted from 0. -/
def linear (a b : Int) : List Cell :=
  (grid 11).map fun (x, y) => ⟨x, y, (a * (x - 1) + b * (y - 1)) % 11 + 1⟩

theorem not_cube {queens : List Cell} (p q : Cell)
    (h : p ∈ queens ∧ q ∈ queens ∧ QueenMove p q := by decide +kernel) : ¬IsCube 11 queens :=
  fun cube => cube.peaceful p h.1 q h.2.1 h.2.2

example : ¬IsCube 11 (linear 0 3) := not_cube ⟨1, 1, 1⟩ ⟨2, 1, 1⟩  -- an axis
example : ¬IsCube 11 (linear 1 4) := not_cube ⟨1, 1, 1⟩ ⟨2, 1, 2⟩  -- a face diagonal
example : ¬IsCube 11 (linear 2 3) := not_cube ⟨2, 1, 3⟩ ⟨1, 2, 4⟩  -- a space diagonal

/-- For the moves between these queens, how many coordinates change. -/
def kindsOfMove (queens : List Cell) : List Nat :=
  List.eraseDups <| queens.flatMap fun p => (queens.filter (QueenMove p ·)).map fun q =>
    [p.x != q.x, p.y != q.y, p.z != q.z].count true

-- So each of the three has no other kind of fault.
#guard [eleven, linear 0 3, linear 1 4, linear 2 3].map kindsOfMove = [[], [1], [2], [3]]

end Klarner.Examples
