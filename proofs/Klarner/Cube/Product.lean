import Klarner.Cube.Directions
import Klarner.Cube.Latin

/-! # Klarner's cube, z ≡ 2x + 4y, and the product rule -/

namespace Klarner

variable {m n : Nat}

/-- Klarner's cube has no attack even mod m: a step changes 2x + 4y − z by one of ±1, …, ±7. -/
theorem dvd_of_klarner_move (coprime : Nat.gcd m 210 = 1) {d : Cell} (hd : d ∈ directions)
    {x y z t : Int} (first : (m : Int) ∣ 2 * x + 4 * y - z)
    (second : (m : Int) ∣ 2 * (x + t * d.x) + 4 * (y + t * d.y) - (z + t * d.z)) : (m : Int) ∣ t := by
  have factors : ∀ d ∈ directions, (2 * d.x + 4 * d.y - d.z).natAbs ∣ 210 ^ 2 := by decide
  have unit := Nat.Coprime.coprime_dvd_right (factors d hd) (Nat.Coprime.pow_right 2 coprime)
  have ⟨k, _⟩ := Int.dvd_sub second first
  have steps : (m : Int) ∣ (2 * d.x + 4 * d.y - d.z) * t := ⟨k, by grind only⟩
  rw [Int.ofNat_dvd_left] at steps ⊢
  exact unit.dvd_of_dvd_mul_left (Int.natAbs_mul _ t ▸ steps)

theorem isCube_of_coprime (coprime : Nat.gcd m 210 = 1) :
    IsCube m (queensOf m fun x y => (2 * x + 4 * y) % m) := by
  refine Peaceful.isCube (Queen := fun x y z => Below m x ∧ Below m y ∧ (m : Int) ∣ 2 * x + 4 * y - z)
    (fun d hd x y z t ⟨hx, hy, first⟩ ⟨hx', hy', second⟩ => ?_) fun x y hx hy => ?_
  · have dvd := dvd_of_klarner_move coprime hd first second
    rcases (steps_of_direction d hd).1 with one | one
    · have := hx'.eq_of_dvd hx (by grind only)
      grind only
    · have := hy'.eq_of_dvd hy (by grind only)
      grind only
  · exact ⟨below_emod (by grind [Below]) _, hx, hy, Int.dvd_self_sub_emod⟩

/-- Each queen of a cube becomes a copy of Klarner's cube of order m. -/
theorem QueensFit.mul (fit : QueensFit n) (coprime : Nat.gcd m 210 = 1) : QueensFit (n * m) := by
  have ⟨queens, cube⟩ := fit
  have positive : 0 < m := Nat.pos_of_ne_zero fun zero => by simp [zero] at coprime
  have scale (i : Int) : Below (n * m) i ↔ UpTo n (i / m + 1) := by
    have := Int.ediv_lt_iff_lt_mul (a := i) (b := n) (c := m) (by omega)
    have := Int.ediv_nonneg_iff_of_pos (a := i) (b := m) (by omega)
    simp only [Below, UpTo, Int.natCast_mul]
    omega
  have shift (i k : Int) : (i + m * k) / m = i / m + k := Int.add_mul_ediv_left _ _ (by omega)
  refine Peaceful.fit
    (Queen := fun x y z => ⟨x / m + 1, y / m + 1, z / m + 1⟩ ∈ queens ∧ (m : Int) ∣ 2 * x + 4 * y - z)
    (fun d hd x y z t ⟨coarse, fine⟩ ⟨coarse', fine'⟩ => ?_) fun x y hx hy => ?_
  · obtain ⟨s, rfl⟩ := dvd_of_klarner_move coprime hd fine fine'
    simp only [Int.mul_assoc, shift] at coarse'
    have ⟨one, sx, sy, sz⟩ := steps_of_direction d hd
    have same := Cell.eq_iff.1 <| cube.eq_of_near coarse coarse' s
      ⟨near_iff.2 ⟨_, sx, Int.add_right_comm ..⟩, near_iff.2 ⟨_, sy, Int.add_right_comm ..⟩, near_iff.2 ⟨_, sz, Int.add_right_comm ..⟩⟩
    grind only
  · have ⟨z, coarse⟩ := cube.exists_z ((scale x).1 hx) ((scale y).1 hy)
    have ⟨low, high⟩ := below_emod positive (2 * x + 4 * y)
    have quotient : ((2 * x + 4 * y) % m + m * (z - 1)) / m + 1 = z := by
      rw [shift, Int.ediv_eq_zero_of_lt low high]
      omega
    refine ⟨(2 * x + 4 * y) % m + m * (z - 1), ?_, by rwa [quotient], ?_⟩
    · rw [scale, quotient]
      exact (cube.inside _ coarse).2.2
    · rw [← Int.sub_sub]
      exact Int.dvd_sub Int.dvd_self_sub_emod (Int.dvd_mul_right ..)

/-- The orders n·(210k + 1) have cubes too, and the same gcd with 210. -/
theorem QueensFit.exists_above (fit : QueensFit n) (positive : 0 < n) (bound : Nat) :
    ∃ n' > bound, Nat.gcd n' 210 = Nat.gcd n 210 ∧ QueensFit n' := by
  have coprime : Nat.gcd (210 * bound + 1) 210 = 1 := by simp
  refine ⟨n * (210 * bound + 1), ?_, Nat.Coprime.gcd_mul_right_cancel n coprime, fit.mul coprime⟩
  have := Nat.le_mul_of_pos_left (210 * bound + 1) positive
  omega

end Klarner
