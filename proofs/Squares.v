(* The maximum on an n x n board, OEIS A264041, and the conjectures that tie others to it. *)

Require Import Arith Lia.
Require Import Diagonals Attained.

(** * The formula *)

(* As A264041 has it: n (n + 1) / 2 for even n, and floor (n (n / 2 + 2 / 3) + 1 / 6) for odd n.
   Here the fractions are put over their common denominator, and division rounds down. *)
Definition A264041 (n : nat) : nat :=
  if Nat.even n then n * (n + 1) / 2 else (n * (3 * n + 4) + 1) / 6.

Lemma div_spec x d : d <> 0 -> d * (x / d) <= x < d * (x / d) + d.
Proof. intros Hd. generalize (Nat.div_mod x d Hd), (Nat.mod_upper_bound x d Hd). lia. Qed.

(* Arithmetic with divisions by constants: name each quotient, and keep only its bounds. *)
Ltac quotients :=
  repeat match goal with |- context [?x / ?d] =>
    generalize (div_spec x d ltac:(discriminate)); generalize (x / d); intro
  end; intros.

Lemma A264041_even k : A264041 (2 * k) = k * (2 * k + 1).
Proof. unfold A264041. rewrite Nat.even_mul. cbn [Nat.even orb]. quotients. lia. Qed.

Lemma A264041_odd k : A264041 (2 * k + 1) = (k + 1) * (2 * k + 1) + (k + 1) / 3.
Proof.
  unfold A264041. rewrite Nat.add_comm, Nat.even_add_mul_2. cbn [Nat.even]. quotients. lia.
Qed.

(* On a square the test of fewest_paths says that 2 (s - k) <= k. *)
Lemma fewest_paths_square s : fewest_paths s s = s - s / 3.
Proof.
  unfold fewest_paths. rewrite Nat.min_id. apply Nat.le_antisymm.
  - apply least_le, Nat.leb_le.
    assert (2 * (s - (s - s / 3)) <= s - s / 3) by (quotients; lia). nia.
  - edestruct least_passes as [-> | [_ Passes]]; [lia |].
    apply Nat.leb_le in Passes. set (k := least _ s) in *. clearbody k.
    assert (2 * (s - k) <= k) by (apply Nat.square_le_mono; lia). quotients. lia.
Qed.

Lemma bound_square n : bound n n = A264041 n.
Proof.
  unfold bound. destruct (Nat.Even_or_Odd n) as [[k ->] | [k ->]].
  - rewrite A264041_even, Nat.even_mul, Nat.min_id. cbn [Nat.even orb].
    now replace (2 * k / 2) with k by (quotients; lia).
  - replace (Nat.even (2 * k + 1)) with false by now rewrite Nat.add_comm, Nat.even_add_mul_2.
    replace ((2 * k + 1 + 1) / 2) with (k + 1) by (quotients; lia).
    cbv zeta. rewrite A264041_odd, fewest_paths_square. quotients. lia.
Qed.

Theorem squares : forall n,
  (exists l, legal n n l /\ count n n l = A264041 n) /\
  (forall l, legal n n l -> count n n l <= A264041 n).
Proof. intros n. rewrite <- bound_square. split; [apply attained | apply upper_bound]. Qed.

(** * Related sequences *)

Lemma A264041_step n : A264041 (n + 6) = A264041 n + 6 * n + if Nat.even n then 21 else 22.
Proof.
  destruct (Nat.Even_or_Odd n) as [[k ->] | [k ->]].
  - replace (2 * k + 6) with (2 * (k + 3)) by lia. rewrite !A264041_even, Nat.even_mul.
    cbn [Nat.even orb]. lia.
  - replace (2 * k + 1 + 6) with (2 * (k + 3) + 1) by lia.
    rewrite !A264041_odd, (Nat.add_comm (2 * k)), Nat.even_add_mul_2.
    cbn [Nat.even]. quotients. lia.
Qed.

(* The recurrence that A264041 conjectures, with its negative terms moved to the left. *)
Corollary recurrence : forall n, let a k := A264041 (k + n) in
  a 9 + a 6 + a 2 + a 1 = a 8 + a 7 + a 3 + a 0.
Proof.
  intros n a.
  assert (Step : forall k,
    a (k + 6) = a k + 6 * (k + n) + if Nat.even (k + n) then 21 else 22).
  { intros k. unfold a. rewrite <- A264041_step. f_equal. lia. }
  generalize (Step 0), (Step 1), (Step 2), (Step 3). cbn [Nat.add].
  rewrite !Nat.even_succ_succ. lia.
Qed.

(* The equations that define A260708. *)
Corollary A260708 : let a := A264041 in
  a 1 = 1 /\ a 3 = 6 /\ a 5 = 16 /\
  forall n, a (2 * n) = n * (2 * n + 1) /\ a (2 * n + 7) = a (2 * n + 1) + 12 * n + 28.
Proof.
  repeat split; [apply A264041_even |]. replace (2 * n + 7) with (2 * (n + 3) + 1) by lia.
  rewrite !A264041_odd. quotients. lia.
Qed.

(* The odd squares give A264938. *)
Corollary A264938 : forall n, 0 < n -> A264041 (2 * n - 1) = n * (2 * n - 1) + n / 3.
Proof.
  intros [| k] Hn; [lia |]. replace (2 * S k - 1) with (2 * k + 1) by lia.
  now rewrite A264041_odd, (Nat.add_1_r k).
Qed.

(* The triangular terms, A299017, are those of the even squares, 1 x 1 and 3 x 3. Any other lies
   strictly between two neighbouring triangular numbers. *)
Corollary A299017 : forall n,
  (exists k, 2 * A264041 n = k * (k + 1)) <-> Nat.Even n \/ n = 1 \/ n = 3.
Proof.
  intros n. split.
  - intros [k Triangular]. destruct (Nat.Even_or_Odd n) as [| [h ->]]; [auto | right].
    revert Triangular. rewrite A264041_odd. quotients.
    destruct (le_lt_dec k (2 * h + 1)) as [Below | Above].
    + assert (k * (k + 1) <= (2 * h + 1) * (2 * h + 2)) by (apply Nat.mul_le_mono; lia). lia.
    + assert ((2 * h + 2) * (2 * h + 3) <= k * (k + 1)) by (apply Nat.mul_le_mono; lia). lia.
  - intros Cases. exists n.
    destruct Cases as [[h ->] | [-> | ->]]; [rewrite A264041_even; lia | easy ..].
Qed.
