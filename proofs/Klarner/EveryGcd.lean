import Klarner.Counterexample.Compiled
import Klarner.Cube.Product
import Klarner.Data.Cube1652
import Klarner.Data.Cube1704
import Klarner.Data.Cube1860
import Klarner.Data.Cube1964
import Klarner.Data.Cube2058
import Klarner.Data.Cube2120
import Klarner.Data.Cube2520
import Klarner.Data.Cube2870
import Klarner.Data.Cube3655
import Klarner.Data.Cube3681
import Klarner.Data.Cube3759
import Klarner.Data.Cube4065
import Klarner.Data.Cube4123
import Klarner.Data.Cube4305
import Klarner.Data.Cube5215

/-! # Every gcd with 210. `scripts/check_lean.sh --every-gcd` exports the cubes and builds this. -/

namespace Klarner

def cubes : List Certificate :=
  [cube1652, cube1704, cube1860, cube1964, cube2058, cube2120, cube2520, cube2870, cube3655,
    cube3681, cube3759, cube4065, cube4123, cube4305, cube5215]

theorem every_gcd : Statement.every_gcd := by
  have checked : ∀ c ∈ cubes, c.passes := by native_decide
  have gcds : ∀ g ≤ 210, g ∣ 210 → g = 1 ∨ ∃ c ∈ cubes, 0 < c.n ∧ Nat.gcd c.n 210 = g := by
    decide +kernel
  intro g divisor
  rcases gcds g (Nat.le_of_dvd (by decide) divisor) divisor with rfl | ⟨c, mem, positive, rfl⟩
  · exact QueensFit.exists_above (n := 1) ⟨_, isCube_of_coprime rfl⟩ Nat.one_pos
  · exact (Certificate.fit_of_passes (checked c mem)).exists_above positive

end Klarner

/--
info: 'Klarner.every_gcd' depends on axioms: [propext, Classical.choice, Quot.sound,
  Klarner.every_gcd._native.native_decide.ax_1_1]
-/
#guard_msgs (whitespace := lax) in #print axioms Klarner.every_gcd
