import Klarner.Kernel

/-!
# A test that numbers all differ, in a few steps of the kernel for each

Equal numbers have equal residues. So keep only those that share their residue with another, and
go on with the next modulus until none is left.
-/

namespace Klarner

section
open Kernel

/-- Bit 2r of the tally is set once residue r has come, and bit 2r + 1 once it has come again. -/
def tally (modulus bits key : Nat) : Nat :=
  letI once := 1 <<< (key % modulus * 2)
  bits ||| once + (bits &&& once)

def sieve : (rounds modulus : Nat) → List Nat → Bool
  | 0, _, keys => keys.isEmpty
  | rounds + 1, modulus, keys => force (foldl (tally modulus) 0 keys) fun bits =>
    sieve rounds modulus.succ (filter (fun key => bit bits (key % modulus * 2 + 1)) keys)

end

theorem tally_eq (modulus bits key : Nat) : tally modulus bits key =
    bits ||| 2 ^ (key % modulus * 2 + (bits.testBit (key % modulus * 2)).toNat) := by
  have masked (i : Nat) : bits &&& 2 ^ i = if bits.testBit i then 2 ^ i else 0 :=
    Nat.eq_of_testBit_eq fun j => by
      by_cases same : i = j <;> cases h : bits.testBit i <;> simp_all
  simp only [tally, Nat.lor_eq, Nat.land_eq, Nat.shiftLeft_eq', Nat.one_shiftLeft, Nat.add_eq, Nat.mul_eq,
    Kernel.mod_eq, masked]
  cases bits.testBit (key % modulus * 2) <;> simp [Nat.pow_succ, Nat.mul_two (2 ^ _)]

theorem tally_twice (modulus key : Nat) (keys : List Nat) (bits : Nat)
    (h : bits.testBit (key % modulus * 2 + 1) ∨ 2 ≤ (bits.testBit (key % modulus * 2)).toNat + keys.count key) :
    (keys.foldl (tally modulus) bits).testBit (key % modulus * 2 + 1) := by
  induction keys generalizing bits with
  | nil => exact h.resolve_right (by have := Bool.toNat_le (bits.testBit (key % modulus * 2)); simp; omega)
  | cons first _ ih =>
    refine ih _ ?_
    simp only [tally_eq, Nat.testBit_or, Nat.testBit_two_pow]
    rcases h with twice | enough
    · simp [twice]
    by_cases same : first = key
    · rw [same, List.count_cons_self] at enough
      cases seen : bits.testBit (key % modulus * 2) <;> simp [same, seen, -List.one_le_count_iff] at enough ⊢
      omega
    · rw [List.count_cons_of_ne same] at enough
      have : ∀ a b : Bool, a.toNat ≤ (a || b).toNat := by decide
      exact .inr (Nat.le_trans enough (Nat.add_le_add_right (this ..) _))

theorem nodup_of_sieve {rounds modulus : Nat} {keys : List Nat} (h : sieve rounds modulus keys) : keys.Nodup := by
  induction rounds generalizing modulus keys with
  | zero => simp_all [sieve]
  | succ _ ih =>
    simp only [sieve, Kernel.force_eq, Kernel.Plain.force] at h
    refine List.nodup_iff_count.2 fun key => Decidable.byContradiction fun twice => twice ?_
    have kept := List.nodup_iff_count.1 (ih h) key
    rwa [Kernel.filter_eq, Kernel.Plain.filter, List.count_filter] at kept
    simpa using tally_twice modulus key keys 0 (.inr (by omega))

end Klarner
