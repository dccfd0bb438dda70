import Klarner.Counterexample.Sound

/-! # The checks as a program for `native_decide`, where sorting is faster than the sieve -/

namespace Klarner

def ascending : List Nat → Bool
  | a :: b :: rest => a < b && ascending (b :: rest)
  | _ => true

theorem pairwise_of_ascending : ∀ {list : List Nat}, ascending list → list.Pairwise (· < ·)
  | [], _ | [_], _ => by simp
  | a :: b :: rest, h => by
    simp only [ascending, Bool.and_eq_true, decide_eq_true_eq] at h
    have others := pairwise_of_ascending h.2
    refine .cons (List.forall_mem_cons.2 ⟨h.1, fun _ mem => ?_⟩) others
    exact Nat.lt_trans h.1 (List.rel_of_pairwise_cons others mem)

def Certificate.passes (c : Certificate) : Bool :=
  c.toroidal && c.bordered &&
    directions.all fun d => c.sparesTorus (c.way d) && ascending (c.keys (c.way d)).mergeSort

theorem Certificate.fit_of_passes {c : Certificate} (h : c.passes) : QueensFit c.n := by
  simp only [passes, Bool.and_eq_true, List.all_eq_true] at h
  exact fit h.1.1 h.1.2 fun d hd => (h.2 d hd).imp id fun sorted =>
    (List.mergeSort_perm ..).nodup ((pairwise_of_ascending sorted).imp Nat.ne_of_lt)

end Klarner
