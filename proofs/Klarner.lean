import Klarner.Counterexample.Checked
import Klarner.Cube.Product
import Klarner.Examples
import Klarner.Slater.Induction
import Klarner.SmallCubes.Anchor

/-! # The theorems, and what each rests on. `Klarner/Statements.lean` says what they mean. -/

namespace Klarner

theorem slater : Statement.slater := fun _ => Slater.pairing_iff

theorem slater_iff_reflecting : Statement.slater_iff_reflecting :=
  fun _ => ⟨fun ⟨_, pairing⟩ => ⟨_, pairing.board⟩, fun ⟨_, board⟩ => board.pairing⟩

theorem klarner_cube : Statement.klarner_cube := fun _ coprime => ⟨_, isCube_of_coprime coprime⟩

theorem product : Statement.product := fun _ _ => QueensFit.mul

theorem small_counterexample : Statement.small_counterexample := ⟨fit_1652, by decide⟩

theorem counterexample : Statement.counterexample := ⟨1652, by decide, by decide, fit_1652⟩

theorem no_small_cube : Statement.no_small_cube := by
  have searched : ∀ n ∈ [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14], 2 ≤ n ∧ LayerSearch.rulesOut n := by
    native_decide
  exact fun n listed => not_fit_of_rulesOut (searched n listed).1 (searched n listed).2

end Klarner

/-! The build fails if any of these lists changes. An unfinished proof would show as `sorryAx`. -/

/-- info: 'Klarner.slater' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Klarner.slater

/-- info: 'Klarner.slater_iff_reflecting' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Klarner.slater_iff_reflecting

/-- info: 'Klarner.klarner_cube' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Klarner.klarner_cube

/-- info: 'Klarner.product' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Klarner.product

/-- info: 'Klarner.small_counterexample' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Klarner.small_counterexample

/-- info: 'Klarner.counterexample' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Klarner.counterexample

-- The last axiom says that the compiled search gave the answer that `searched` states.
/--
info: 'Klarner.no_small_cube' depends on axioms: [propext, Classical.choice, Quot.sound,
  Klarner.no_small_cube._native.native_decide.ax_1_1]
-/
#guard_msgs (whitespace := lax) in #print axioms Klarner.no_small_cube
