import Klarner.Counterexample.Sieve
import Klarner.Counterexample.Sound
import Klarner.Data.Cube1652

/-! # The kernel checks the project's least cube -/

namespace Klarner

/-- Our cubes list under 4n queens, so with a modulus of 8n each round drops most of the keys. -/
def Certificate.clear (c : Certificate) (d : Cell) : Bool :=
  c.sparesTorus (c.way d) && sieve 16 (8 * c.n + 1) (c.keys (c.way d))

theorem Certificate.fit_of_clear (c : Certificate) (toroidal : c.toroidal) (bordered : c.bordered)
    (clear : ∀ d ∈ directions, c.clear d) : QueensFit c.n :=
  fit toroidal bordered fun d hd => (Bool.and_eq_true_iff.1 (clear d hd)).imp id nodup_of_sieve

/-! Each direction has its own run of the kernel, which frees no memory until a run ends. -/

theorem fit_1652 : QueensFit 1652 := by
  refine cube1652.fit_of_clear (by decide +kernel) (by decide +kernel) ?_
  iterate 12 refine List.forall_mem_cons.2 ⟨by decide +kernel, ?_⟩
  nofun

end Klarner
