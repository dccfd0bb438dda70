/-!
# Computations that are cheap for the kernel

Unfolding a definition costs the kernel as much as an operation on numbers, and the library's loops
unfold many at each step. These unfold almost none. Each is proved equal to a plain one, which the
proofs and the compiler use instead.
-/

namespace Klarner.Kernel

/-! After `open Kernel`, these signs stand for the kernel's own operations. -/

scoped infixl:55 (priority := high) " ||| " => Nat.lor
scoped infixl:60 (priority := high) " &&& " => Nat.land
scoped infixl:65 (priority := high) " + " => Nat.add
scoped infixl:70 (priority := high) " * " => Nat.mul
scoped infixl:70 (priority := high) " / " => Nat.div
scoped infixl:70 (priority := high) " % " => Nat.mod
scoped infixl:75 (priority := high) " <<< " => Nat.shiftLeft
scoped infixl:75 (priority := high) " >>> " => Nat.shiftRight

@[simp] theorem div_eq (a b : Nat) : a / b = HDiv.hDiv a b := rfl
@[simp] theorem mod_eq (a b : Nat) : a % b = HMod.hMod a b := rfl

variable {α β : Type}

/-- `next x`, with x worked out first. The kernel remembers the result for each value of x. -/
noncomputable def force (x : Nat) (next : Nat → α) : α :=
  Nat.rec (next 0) (fun x _ => next x) x.succ

-- `id` returns to the kernel's main loop, so that a long list does not deepen its recursion.
noncomputable def all (list : List α) (test : α → Bool) : Bool :=
  list.rec true fun a _ rest => (test a).rec false (id rest)

noncomputable def either (a b : Bool) : Bool := a.rec b true

noncomputable def map (f : α → β) (list : List α) : List β :=
  list.rec [] fun a _ rest => f a :: rest

noncomputable def filter (test : α → Bool) (list : List α) : List α :=
  list.rec [] fun a _ rest => (test a).rec (id rest) (a :: rest)

-- The idle comparison works out each state in turn. `force` would copy it twice.
noncomputable def foldl (f : Nat → α → Nat) (start : Nat) (list : List α) : Nat :=
  list.rec (motive := fun _ => Nat → Nat) id
    (fun a _ rest state => (Nat.ble 0 state).rec 0 (id rest (f state a))) start

/-- Entry i, or 0 past the end. -/
noncomputable def nth (list : List Nat) (i : Nat) : Nat :=
  List.headD (i.rec list fun _ rest => rest.tail) 0

/-- f (count − 1), …, f 0, and then the rest. -/
noncomputable def countdown (f : Nat → α) (count : Nat) (rest : List α) : List α :=
  count.rec rest fun i lower => f i :: lower

namespace Plain

@[simp, inline] def force (x : Nat) (next : Nat → α) : α := next x
@[simp] def all (list : List α) (test : α → Bool) : Bool := list.all test
@[simp, inline] def either (a b : Bool) : Bool := a || b
@[simp] def map (f : α → β) (list : List α) : List β := list.map f
@[simp] def filter (test : α → Bool) (list : List α) : List α := list.filter test
@[simp] def foldl (f : Nat → α → Nat) (start : Nat) (list : List α) : Nat := list.foldl f start
@[simp] def nth (list : List Nat) (i : Nat) : Nat := list.getD i 0
@[simp] def countdown (f : Nat → α) (count : Nat) (rest : List α) : List α :=
  (List.range count).reverse.map f ++ rest

end Plain

@[simp, csimp] theorem force_eq : @force = @Plain.force := rfl

@[simp, csimp] theorem all_eq : @all = @Plain.all := by
  funext _ list test
  induction list with
  | nil => rfl
  | cons a _ ih => cases h : test a <;> simp_all [all]

@[simp, csimp] theorem either_eq : @either = @Plain.either := by
  funext a b
  cases a <;> rfl

@[simp, csimp] theorem map_eq : @map = @Plain.map := by
  funext _ _ f list
  induction list <;> simp_all [map]

@[simp, csimp] theorem filter_eq : @filter = @Plain.filter := by
  funext _ test list
  induction list with
  | nil => rfl
  | cons a _ ih => cases h : test a <;> simp_all [filter]

@[simp, csimp] theorem foldl_eq : @foldl = @Plain.foldl := by
  funext _ f start list
  induction list generalizing start with
  | nil => rfl
  | cons a _ ih => cases start <;> exact ih (f _ a)

@[simp, csimp] theorem nth_eq : @nth = @Plain.nth := by
  funext list i
  have dropped : i.rec list (fun _ rest => rest.tail) = list.drop i := by
    induction i with
    | zero => rfl
    | succ i ih => simp [ih]
  simp [nth, dropped]

@[simp, csimp] theorem countdown_eq : @countdown = @Plain.countdown := by
  funext _ f count rest
  induction count with
  | zero => rfl
  | succ i ih => simp_all [countdown, List.range_succ]

/-- Digit i of a number, where a digit has so many bits. -/
def digit (bits number i : Nat) : Nat := number >>> (i * bits) &&& (1 <<< bits).pred

def bit (number i : Nat) : Bool := Nat.beq (number >>> i &&& 1) 1

@[simp] theorem bit_eq (number i : Nat) : bit number i = number.testBit i := by
  rw [Bool.eq_iff_iff]
  simp [bit, Nat.testBit]

end Klarner.Kernel
