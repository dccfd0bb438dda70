import Klarner.Statements

/-! # The list 1, …, n, and the pigeonhole principle -/

namespace Klarner

instance (n : Nat) (i : Int) : Decidable (UpTo n i) := inferInstanceAs (Decidable (_ ∧ _))

/-- The list 1, …, n. -/
def upTo (n : Nat) : List Int := (List.range n).map fun i : Nat => i + 1

@[simp] theorem mem_upTo {n : Nat} {i : Int} : i ∈ upTo n ↔ UpTo n i := by
  simp only [upTo, List.mem_map, List.mem_range, UpTo]
  exact ⟨by omega, fun _ => ⟨(i - 1).toNat, by omega⟩⟩

@[simp] theorem length_upTo (n : Nat) : (upTo n).length = n := by simp [upTo]

theorem nodup_map {α β} {l : List α} {f : α → β} (nodup : l.Nodup)
    (injective : ∀ a ∈ l, ∀ b ∈ l, f a = f b → a = b) : (l.map f).Nodup :=
  List.pairwise_map.2 <| nodup.imp_of_mem fun ha hb ne eq => ne (injective _ ha _ hb eq)

theorem eq_of_nodup_map {α β} {l : List α} {f : α → β} (nodup : (l.map f).Nodup) {a b : α}
    (ha : a ∈ l) (hb : b ∈ l) : f a = f b → a = b :=
  have differ := List.pairwise_map.1 nodup
  List.Pairwise.forall_of_forall_of_flip (R := fun a b => f a = f b → a = b) (fun _ _ _ => rfl)
    (differ.imp fun ne eq => absurd eq ne) (differ.imp fun ne eq => absurd eq.symm ne) ha hb

theorem nodup_upTo (n : Nat) : (upTo n).Nodup := nodup_map List.nodup_range (by omega)

/-- All pairs of numbers in 1..n. -/
def grid (n : Nat) : List (Int × Int) := (upTo n).flatMap fun i => (upTo n).map (i, ·)

@[simp] theorem mem_grid {n : Nat} {p : Int × Int} : p ∈ grid n ↔ UpTo n p.1 ∧ UpTo n p.2 := by
  cases p
  simp [grid]

@[simp] theorem length_grid (n : Nat) : (grid n).length = n * n := by
  simp [grid, List.map_const']

theorem nodup_grid (n : Nat) : (grid n).Nodup := by
  refine List.pairwise_flatMap.2 ⟨fun _ _ => nodup_map (nodup_upTo n) (by simp), ?_⟩
  exact (nodup_upTo n).imp (by grind)

/-- A one-to-one map into a list that is no longer reaches all of it. -/
theorem pigeonhole {α β} {pigeons : List α} {holes : List β} (f : α → β) (nodup : pigeons.Nodup)
    (injective : ∀ a ∈ pigeons, ∀ b ∈ pigeons, f a = f b → a = b)
    (into : ∀ a ∈ pigeons, f a ∈ holes) (enough : holes.length ≤ pigeons.length) :
    ∀ b ∈ holes, ∃ a ∈ pigeons, f a = b := by
  intro b hb
  refine Classical.byContradiction fun missed => ?_
  have more : (b :: pigeons.map f).Nodup :=
    List.nodup_cons.2 ⟨by simpa using missed, nodup_map nodup injective⟩
  have := more.length_le_of_subset (l₂ := holes) (by grind)
  grind

end Klarner
