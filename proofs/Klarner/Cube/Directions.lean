import Klarner.Cube.Moves

/-! # A cube is a queen in each column, with no two on a line. Coordinates count from 0 here. -/

namespace Klarner

/-- The 12 directions that leave a column, each with one of its two signs. -/
def directions : List Cell :=
  [⟨1, 0, -1⟩, ⟨1, 0, 0⟩, ⟨1, 0, 1⟩, ⟨0, 1, -1⟩, ⟨0, 1, 0⟩, ⟨0, 1, 1⟩,
    ⟨1, 1, -1⟩, ⟨1, 1, 0⟩, ⟨1, 1, 1⟩, ⟨1, -1, -1⟩, ⟨1, -1, 0⟩, ⟨1, -1, 1⟩]

theorem steps_of_direction : ∀ d ∈ directions,
    (d.x = 1 ∨ d.y = 1) ∧ IsStep d.x ∧ IsStep d.y ∧ IsStep d.z := by
  unfold IsStep
  decide

/-- i is one of 0, …, n − 1. -/
def Below (n : Nat) (i : Int) : Prop := 0 ≤ i ∧ i < n

theorem below_emod {n : Nat} (positive : 0 < n) (i : Int) : Below n (i % n) :=
  ⟨Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega)⟩

theorem Below.eq_of_dvd {n : Nat} {a b : Int} (ha : Below n a) (hb : Below n b)
    (h : (n : Int) ∣ a - b) : a = b := by
  unfold Below at *
  have := Int.eq_zero_of_dvd_of_natAbs_lt_natAbs h (by omega)
  omega

/-- No two of these queens in different columns share a line. -/
def Peaceful (Queen : Int → Int → Int → Prop) : Prop :=
  ∀ d ∈ directions, ∀ x y z t, Queen x y z → Queen (x + t * d.x) (y + t * d.y) (z + t * d.z) → t = 0

/-- The queen of each column at its height, with coordinates from 1 again. -/
def queensOf (n : Nat) (height : Int → Int → Int) : List Cell :=
  (grid n).map fun p => ⟨p.1, p.2, height (p.1 - 1) (p.2 - 1) + 1⟩

variable {n : Nat} {Queen : Int → Int → Int → Prop}

theorem Peaceful.isCube (peaceful : Peaceful Queen) {height : Int → Int → Int}
    (covers : ∀ x y, Below n x → Below n y → Below n (height x y) ∧ Queen x y (height x y)) :
    IsCube n (queensOf n height) := by
  have covers x y (hx : UpTo n x) (hy : UpTo n y) :=
    covers (x - 1) (y - 1) (by grind [UpTo, Below]) (by grind [UpTo, Below])
  unfold queensOf
  refine ⟨by simp, nodup_map (nodup_grid n) fun _ _ _ _ eq => ?_, ?_, ?_⟩
  · exact Prod.ext (congrArg Cell.x eq) (congrArg Cell.y eq)
  · simp only [List.forall_mem_map, mem_grid]
    exact fun p ⟨hx, hy⟩ => ⟨hx, hy, by have := (covers _ _ hx hy).1; grind [UpTo, Below]⟩
  · simp only [List.forall_mem_map, mem_grid]
    intro (x, y) ⟨hx, hy⟩ (x', y') ⟨hx', hy'⟩ ⟨t, dx, dy, dz, _, sx, sy, sz, moves, ex, ey, ez⟩
    dsimp only at ex ey ez
    have first := (covers x y hx hy).2
    have second := (covers x' y' hx' hy').2
    have signs : ⟨dx, dy, dz⟩ ∈ directions ∨ ⟨-dx, -dy, -dz⟩ ∈ directions ∨ dx = 0 ∧ dy = 0 := by
      rcases sx with rfl | rfl | rfl <;> rcases sy with rfl | rfl | rfl <;>
        rcases sz with rfl | rfl | rfl <;> decide
    rcases signs with forward | backward | ⟨rfl, rfl⟩
    · have := peaceful _ forward _ _ _ t first (by grind only)
      omega
    · have := peaceful _ backward _ _ _ (-t) first (by grind only)
      omega
    · obtain ⟨rfl, rfl⟩ : x' = x ∧ y' = y := by omega
      rcases sz with rfl | rfl | rfl <;> omega

theorem Peaceful.fit (peaceful : Peaceful Queen)
    (covers : ∀ x y, Below n x → Below n y → ∃ z, Below n z ∧ Queen x y z) : QueensFit n :=
  ⟨_, peaceful.isCube (height := fun x y => Classical.epsilon fun z => Below n z ∧ Queen x y z)
    fun x y hx hy => Classical.epsilon_spec (covers x y hx hy)⟩

end Klarner
