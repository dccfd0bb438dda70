import Klarner.Counterexample.Check

/-! # The torus has a queen in each column, and the only one on a line is at its `crossing` -/

namespace Klarner

/-- a ≡ i mod q. -/
def Residue (q a : Nat) (i : Int) : Prop := (a : Int) % q = i % q

namespace Residue

variable {q a b : Nat} {i j : Int}

theorem self (a : Nat) : Residue q a a := rfl

theorem add (ha : Residue q a i) (hb : Residue q b j) : Residue q (a + b) (i + j) := by
  rw [Residue, Int.natCast_add, Int.add_emod, ha, hb, ← Int.add_emod]

theorem mul (ha : Residue q a i) (hb : Residue q b j) : Residue q (a * b) (i * j) := by
  rw [Residue, Int.natCast_mul, Int.mul_emod, ha, hb, ← Int.mul_emod]

theorem mod (h : Residue q a i) : Residue q (a % q) i := by
  rwa [Residue, Int.natCast_emod, Int.emod_emod]

theorem pred (positive : 0 < q) : Residue q q.pred (-1) := by
  rw [Residue, show (q.pred : Int) = -1 + q by simp; omega, Int.add_emod_right]

theorem of_dvd (h : Residue q a i) (dvd : (q : Int) ∣ i - j) : Residue q a j :=
  h.trans (Int.emod_eq_emod_iff_emod_sub_eq_zero.2 (Int.emod_eq_zero_of_dvd dvd))

theorem of_eq (h : Residue q a i) (eq : i = j) : Residue q a j := eq ▸ h

theorem mod_eq (ha : Residue q a i) (hb : Residue q b i) : a % q = b % q :=
  Int.ofNat_inj.1 (ha.trans hb.symm)

end Residue

namespace Certificate

/-- If t steps make up the difference f − z, then t is that difference over the step. -/
theorem Way.solve {w : Way} {q a b inverse f z t : Nat} (positive : 0 < q)
    (unit : w.step q a b * inverse % q = 1)
    (h : (q : Int) ∣ f - z + t * (a * w.dx + b * w.dy - w.dz)) :
    (f + q.pred * z) * inverse % q = t % q := by
  have step : Residue q (w.step q a b) _ :=
    .mod (.add (.self w.dz) (.mul (.pred positive) (.self (a * w.dx + b * w.dy))))
  have one := ((step.mul (.self inverse)).mod)
  rw [unit] at one
  have ⟨k, _⟩ := h
  refine Residue.mod_eq (.mul (.add (.self f) (.mul (.pred positive) (.self z))) (.self inverse)) ?_
  exact Nat.mul_one t ▸ ((Residue.self t).mul one).of_dvd ⟨-k * inverse, by grind only⟩

variable {c : Certificate}

theorem positive_of_side (h : 0 < c.side) : 0 < c.p ∧ 0 < c.m :=
  ⟨Nat.pos_of_mul_pos_right h, Nat.pos_of_mul_pos_left h⟩

theorem side_le_modulus : c.side ≤ c.modulus := Nat.le_mul_of_pos_right _ (Nat.succ_pos _)

theorem block_mod (x y : Nat) : c.block (x % c.m) (y % c.m) = c.block x y := by simp [block]

/-- Strides of m stay in one block. -/
theorem onTorus_stride (positive : 0 < c.m) (x y z i j k : Nat) :
    c.OnTorus (x + c.m * i) (y + c.m * j) (z + c.m * k) ↔
      (c.m : Int) ∣ (c.A * x + c.B * y + c.C : Nat) - z ∧
      (c.p : Int) ∣ c.fibre (c.block x y) x y - (z / c.m : Nat) +
        ((c.block x y / c.p / c.p : Nat) * i + (c.block x y / c.p : Nat) * j - k) := by
  have block : c.block (x + c.m * i) (y + c.m * j) = c.block x y := by simp [block]
  refine and_congr (Int.dvd_iff_dvd_of_dvd_sub ⟨c.A * i + c.B * j - k, by grind only⟩) ?_
  simp only [block, fibre, Kernel.div_eq, Nat.add_eq, Nat.mul_eq, Nat.add_mul_div_left _ _ positive]
  exact Int.dvd_iff_dvd_of_dvd_sub ⟨0, by simp only [Int.natCast_add, Int.natCast_mul]; grind only⟩

theorem OnTorus.of_mod (positive : 0 < c.m) {x y z : Nat}
    (h : c.OnTorus (x % c.modulus) (y % c.modulus) (z % c.modulus)) : c.OnTorus x y z := by
  have split (x : Nat) : ∃ i, x % c.modulus + c.m * (c.p * i) = x :=
    ⟨(3 * c.n / c.side + 1) * (x / c.modulus), by
      rw [← Nat.mul_assoc, ← Nat.mul_assoc, Nat.mul_comm c.m]
      exact Nat.mod_add_div x c.modulus⟩
  have ⟨i, hx⟩ := split x
  have ⟨j, hy⟩ := split y
  have ⟨k, hz⟩ := split z
  rw [← hx, ← hy, ← hz, onTorus_stride positive]
  refine ⟨h.1, Int.dvd_add h.2 (Int.dvd_sub (Int.dvd_add ?_ ?_) ?_)⟩ <;> rw [Int.natCast_mul]
  · exact Int.dvd_mul_of_dvd_right (Int.dvd_mul_right ..)
  · exact Int.dvd_mul_of_dvd_right (Int.dvd_mul_right ..)
  · exact Int.dvd_mul_right ..

theorem exists_inner {x y : Nat} (hx : x < c.side) (hy : y < c.side) : ∃ z, c.Inner ⟨x, y, z⟩ := by
  have ⟨hp, hm⟩ := positive_of_side (c := c) (by omega)
  have low := Nat.mod_lt (c.A * x + c.B * y + c.C) hm
  have high := Nat.mul_le_mul_left c.m (Nat.mod_lt (c.fibre (c.block x y) x y) hp)
  refine ⟨(c.A * x + c.B * y + c.C) % c.m + c.m * (c.fibre (c.block x y) x y % c.p), hx, hy, ?_,
    (onTorus_stride hm x y _ 0 0 _).2 ⟨Int.dvd_self_sub_emod, ?_⟩⟩
  · simp only [side, Nat.mul_eq]
    grind only
  · simpa [Nat.div_eq_of_lt low, ← Int.sub_eq_add_neg] using Int.dvd_self_sub_emod

theorem crossing_eq (positive : 0 < c.side) (toroidal : c.toroidal) {d : Cell} (hd : d ∈ directions)
    {w : Way} (hw : w = c.way d) {L : Point} {T : Nat} (small : T < c.side)
    (h : c.OnTorus (L.x + T * w.dx) (L.y + T * w.dy) (L.z + T * w.dz)) :
    c.crossing w L =
      ⟨(L.x + T * w.dx) % c.modulus, (L.y + T * w.dy) % c.modulus, (L.z + T * w.dz) % c.modulus⟩ := by
  have ⟨hp, hm⟩ := positive_of_side positive
  simp [Certificate.toroidal] at toroidal
  have stride (x dx : Nat) : x + T * dx = x + T % c.m * dx + c.m * (T / c.m * dx) := by
    rw [Nat.add_assoc, ← Nat.mul_assoc, ← Nat.add_mul, Nat.mod_add_div]
  have first := Way.solve (f := c.A * L.x + c.B * L.y + c.C) (z := L.z) (t := T) hm (hw ▸ toroidal.1 d hd)
    (by have ⟨k, _⟩ := h.1; exact ⟨k, by grind only⟩)
  simp only [crossing, Kernel.force_eq, Kernel.Plain.force, Kernel.mod_eq, Kernel.div_eq, Nat.add_eq,
    Nat.mul_eq, first]
  rw [stride L.x, stride L.y, stride L.z] at h ⊢
  generalize L.x + T % c.m * w.dx = x, L.y + T % c.m * w.dy = y, L.z + T % c.m * w.dz = z at h ⊢
  have unit := toroidal.2 (x % c.m) (Nat.mod_lt _ hm) (y % c.m) (Nat.mod_lt _ hm) d hd
  rw [block_mod, ← hw] at unit
  have ⟨k, eq⟩ := ((onTorus_stride hm ..).1 h).2
  rw [Way.solve (t := T / c.m) hp unit ⟨k, by simp only [Int.natCast_mul] at eq; grind only⟩,
    Nat.mod_eq_of_lt ((Nat.div_lt_iff_lt_mul hm).2 small)]
  simp only [Nat.mul_assoc]

end Klarner.Certificate
