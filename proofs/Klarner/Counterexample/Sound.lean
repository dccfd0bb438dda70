import Klarner.Counterexample.Torus

/-! # A certificate that passes the checks gives a cube -/

namespace Klarner.Certificate

variable {c : Certificate}

theorem listed_of_marked {x y : Nat} (hy : y < c.n) (h : c.marked c.marks x y) :
    ∃ q ∈ c.listed, (c.cell q).x = x ∧ (c.cell q).y = y := by
  have bits (list : List Nat) (i set : Nat) :
      (list.foldl (fun set q => set ||| 1 <<< (q / c.n)) set).testBit i →
        set.testBit i ∨ ∃ q ∈ list, q / c.n = i := by
    induction list generalizing set with
    | nil => simp
    | cons q _ ih => exact fun h => by simpa [Nat.one_shiftLeft, Nat.testBit_two_pow, or_assoc] using ih _ h
  simp only [marked, marks, Kernel.force_eq, Kernel.Plain.force, Kernel.bit_eq, Kernel.nth_eq, Kernel.Plain.nth,
    Kernel.map_eq, Kernel.Plain.map, Kernel.foldl_eq, List.getD_eq_getElem?_getD, List.getElem?_map] at h
  match slab : c.slabs[Nat.div x 16]? with
  | none => simp only [slab] at h; simp at h
  | some (count, digits) =>
    rw [slab] at h
    obtain ⟨_, ⟨j, _, rfl⟩, column⟩ :
        ∃ q, (∃ j < count, Kernel.digit c.queenBits digits j = q) ∧ q / c.n = x % 16 * c.n + y := by
      simpa using bits _ _ _ h
    refine ⟨16 * (x / 16) * c.n * c.n + Kernel.digit c.queenBits digits j, ?_, ?_⟩
    · simp only [listed, Kernel.countdown_eq]
      unfold Kernel.Plain.countdown
      rw [List.foldr_append_eq_append, List.append_nil, ← List.flatMap_def]
      exact List.mem_flatMap.2 ⟨((count, digits), x / 16), List.mk_mem_zipIdx_iff_getElem?.2 slab,
        List.mem_map.2 ⟨j, by simpa, rfl⟩⟩
    · have positive : 0 < c.n := by omega
      have : (16 * (x / 16) * c.n * c.n + Kernel.digit c.queenBits digits j) / c.n = y + x * c.n := by
        rw [Nat.add_comm, Nat.add_mul_div_right _ _ positive, column]
        have := congrArg (· * c.n) (Nat.div_add_mod x 16)
        grind only
      simp [cell, this, Nat.add_mul_div_right _ _ positive, Nat.div_eq_of_lt hy, Nat.mod_eq_of_lt hy]

theorem covers (bordered : c.bordered) (x y : Int) (hx : Below c.n x) (hy : Below c.n y) :
    ∃ z, Below c.n z ∧ c.Queen x y z := by
  obtain ⟨x, rfl⟩ := Int.eq_ofNat_of_zero_le hx.1
  obtain ⟨y, rfl⟩ := Int.eq_ofNat_of_zero_le hy.1
  unfold Below at *
  simp [Certificate.bordered] at bordered
  have ⟨⟨_, _⟩, border⟩ := bordered
  by_cases marked : c.marked c.marks x y
  · have ⟨q, mem, _, _⟩ := listed_of_marked (by omega) marked
    have : (c.cell q).z < c.n := Nat.mod_lt _ (by omega)
    exact ⟨(c.cell q).z, by omega, .listed q mem (by omega) (by omega) rfl⟩
  · have ⟨lowX, _⟩ := (border x (by omega)).resolve_right fun all => marked (all y (by omega)).1
    have ⟨lowY, _⟩ := (border y (by omega)).resolve_right fun all => marked (all x (by omega)).2
    have ⟨z, inner⟩ := exists_inner (c := c) (x := x - c.offset) (y := y - c.offset) (by omega) (by omega)
    have : z < c.side := inner.2.2.1
    exact ⟨z + c.offset, by omega,
      .inner _ inner (by rwa [Nat.sub_add_cancel lowX, Nat.sub_add_cancel lowY]) (by simp only; omega) (by simp only; omega) rfl⟩

variable (positive : 0 < c.side) {d : Cell} (hd : d ∈ directions)
include positive

theorem residue_spec (i : Int) : Residue c.modulus (c.residue i) i := by
  have := side_le_modulus (c := c)
  rw [Residue, residue, Int.toNat_of_nonneg (below_emod (by omega) i).1, Int.emod_emod]

include hd

/-- The `line` through P is found from any of its points, (x, y, z) in the torus's coordinates. -/
theorem line_spec (P : Point) (t : Int) {x y z : Int} (hx : x + c.offset = P.x + t * d.x)
    (hy : y + c.offset = P.y + t * d.y) (hz : z + c.offset = P.z + t * d.z) :
    let L := c.line (c.way d) P
    let lead := if d.x = 1 then x else y
    Residue c.modulus L.x (x - lead * d.x) ∧ Residue c.modulus L.y (y - lead * d.y) ∧
      Residue c.modulus L.z (z - lead * d.z) := by
  have leads : ∀ d ∈ directions, d.x = 1 ∨ d.x = 0 ∧ d.y = 1 := by decide
  have residue := residue_spec positive
  have shifted (a : Nat) := (Residue.self a).add (residue (-c.offset))
  have back := (((shifted P.x).mul (residue (-d.x))).add ((shifted P.y).mul (residue (d.x - 1)))).mod.of_eq
    (j := t - if d.x = 1 then x else y) (by rcases leads d hd with one | ⟨zero, one⟩ <;> grind only)
  have moved (a : Nat) (step : Int) := (shifted a).add (back.mul (residue step))
  exact ⟨(moved P.x d.x).of_eq (by grind only), (moved P.y d.y).of_eq (by grind only),
    (moved P.z d.z).of_eq (by grind only)⟩

theorem crossing_of_inner (toroidal : c.toroidal) {Q : Point} (inner : c.Inner Q) (P : Point) (t : Int)
    (hx : Q.x + c.offset = P.x + t * d.x) (hy : Q.y + c.offset = P.y + t * d.y)
    (hz : Q.z + c.offset = P.z + t * d.z) : c.crossing (c.way d) (c.line (c.way d) P) = Q := by
  have ⟨lx, ly, lz⟩ := line_spec positive hd P t hx hy hz
  have ⟨inX, inY, inZ, onTorus⟩ := inner
  rw [← apply_ite Nat.cast] at lx ly lz
  have small : (if d.x = 1 then Q.x else Q.y) < c.side := by split <;> assumption
  generalize (if d.x = 1 then Q.x else Q.y) = T at *
  have reach {a b : Nat} {step : Int} (inside : b < c.side) (h : Residue c.modulus a (b - T * step)) :
      (a + T * c.residue step) % c.modulus = b := by
    rw [((h.add ((Residue.self T).mul (residue_spec positive step))).of_eq (by omega)).mod_eq (.self b)]
    exact Nat.mod_eq_of_lt (Nat.lt_of_lt_of_le inside side_le_modulus)
  rw [← reach inX lx, ← reach inY ly, ← reach inZ lz] at onTorus
  rw [crossing_eq positive toroidal hd rfl small (onTorus.of_mod (positive_of_side positive).2)]
  exact congr (congr (congrArg Point.mk (reach inX lx)) (reach inY ly)) (reach inZ lz)

theorem eq_of_keys (keys : (c.keys (c.way d)).Nodup) {q q' : Nat} (hq : q ∈ c.listed) (hq' : q' ∈ c.listed)
    (t : Int) (hx : (c.cell q').x = (c.cell q).x + t * d.x) (hy : (c.cell q').y = (c.cell q).y + t * d.y)
    (hz : (c.cell q').z = (c.cell q).z + t * d.z) : q = q' := by
  have ⟨lx, ly, lz⟩ := line_spec positive hd (c.cell q) t ((Int.sub_add_cancel ..).trans hx)
    ((Int.sub_add_cancel ..).trans hy) ((Int.sub_add_cancel ..).trans hz)
  have ⟨lx', ly', lz'⟩ := line_spec positive hd (c.cell q') 0 (x := (c.cell q').x - c.offset)
    (y := (c.cell q').y - c.offset) (z := (c.cell q').z - c.offset) (by omega) (by omega) (by omega)
  simp only [Certificate.keys, lines, Kernel.map_eq, Kernel.Plain.map, List.map_map] at keys
  refine eq_of_nodup_map keys hq hq' ?_
  simp only [Function.comp, Kernel.mod_eq, Nat.add_eq, (lx.add ly).mod_eq (lx'.add ly'), lz.mod_eq lz']

omit positive hd

theorem fit (toroidal : c.toroidal) (bordered : c.bordered)
    (clear : ∀ d ∈ directions, c.sparesTorus (c.way d) ∧ (c.keys (c.way d)).Nodup) : QueensFit c.n := by
  have positive : 0 < c.side := by simp [Certificate.bordered] at bordered; omega
  refine Peaceful.fit (fun d hd x y z t first second => ?_) (covers bordered)
  have ⟨spares, keys⟩ := clear d hd
  have crossing := @crossing_of_inner c positive d hd toroidal
  have spared {q Q} (mem : q ∈ c.listed) (inner : c.Inner Q)
      (eq : c.crossing (c.way d) (c.line (c.way d) (c.cell q)) = Q) :
      c.marked c.marks (Q.x + c.offset) (Q.y + c.offset) := by
    simp [sparesTorus, lines] at spares
    have ⟨_, _, _, _⟩ := inner
    have := eq ▸ spares q mem
    exact ((this.resolve_left (by omega)).resolve_left (by omega)).resolve_left (by omega)
  suffices t * d.x = 0 ∧ t * d.y = 0 by have := (steps_of_direction d hd).1; grind only
  have backward (step : Int) := Int.neg_mul t step
  rcases first with ⟨q, mem, _, _, _⟩ | ⟨Q, inner, unmarked, _, _, _⟩ <;>
    rcases second with ⟨q', mem', _, _, _⟩ | ⟨Q', inner', unmarked', _, _, _⟩
  · cases eq_of_keys positive hd keys mem mem' t (by omega) (by omega) (by omega)
    omega
  · exact absurd (spared mem inner' (crossing inner' _ t (by omega) (by omega) (by omega))) unmarked'
  · exact absurd (spared mem' inner (crossing inner _ (-t) (by grind only) (by grind only) (by grind only))) unmarked
  · let P : Point := ⟨Q.x + c.offset, Q.y + c.offset, Q.z + c.offset⟩
    cases (crossing inner P 0 (by simp [P]) (by simp [P]) (by simp [P])).symm.trans
      (crossing inner' P t (by grind only) (by grind only) (by grind only))
    omega

end Klarner.Certificate
