(* Every board has a layout that reaches the bound: nested Ls, or the drawing of a weave.
   Section 4 of docs/theorem.md gives the same argument in words. *)

Require Import Arith Lia ZArith List.
Require Import Diagonals Weave.
Import ListNotations.

(** * Only neighbours can touch *)

Definition opposite (x y : mark) : Prop := x = Slash /\ y = Backslash \/ x = Backslash /\ y = Slash.

Lemma legal_by_neighbours m n (l : layout) :
  (forall r c, r < m -> S c < n -> ~ opposite (l r c) (l r (S c))) ->
  (forall r c, S r < m -> c < n -> ~ opposite (l r c) (l (S r) c)) ->
  (forall r c, S r < m -> S c < n -> ~ (l r c = Backslash /\ l (S r) (S c) = Backslash)) ->
  (forall r c, S r < m -> S c < n -> ~ (l r (S c) = Slash /\ l (S r) c = Slash)) ->
  legal m n l.
Proof.
  unfold opposite. intros Row Column Falling Rising r c r' c' point Hr Hc Hr' Hc' Here There.
  destruct (l r c) eqn:X, (l r' c') eqn:Y; cbn in Here, There; rewrite ?Nat.add_1_r in *;
    decompose sum Here; decompose sum There; subst point;
    match goal with Same : (_, _) = _ |- _ => injection Same as ? ? end; subst; auto; exfalso.
  all: first [ solve [eapply Row; eauto] | solve [eapply Column; eauto]
             | solve [eapply Falling; eauto] | solve [eapply Rising; eauto] ].
Qed.

(* A best 5 x 5 layout, as a check that the specification says what is meant. *)
Definition sixteen : layout := fun r c => nth c (nth r
  [[Slash;     Empty;     Backslash; Backslash; Backslash];
   [Slash;     Empty;     Backslash; Empty;     Empty];
   [Slash;     Slash;     Empty;     Slash;     Slash];
   [Empty;     Empty;     Backslash; Empty;     Slash];
   [Backslash; Backslash; Backslash; Empty;     Slash]] []) Empty.

Example sixteen_fit : legal 5 5 sixteen /\ count 5 5 sixteen = 16.
Proof.
  split; [| reflexivity].
  apply legal_by_neighbours; intros [| [| [| [| [| r]]]]] [| [| [| [| [| c]]]]] Hr Hc; try lia;
    now intros Touch; cbv in Touch; decompose sum Touch.
Qed.

(** * Nested Ls *)

Definition nested : layout := fun r c => if Nat.even (min r c) then Backslash else Empty.

Lemma nested_legal m n : legal m n nested.
Proof.
  apply legal_by_neighbours; intros r c _ _; unfold opposite, nested.
  3: rewrite <- Nat.succ_min_distr, Nat.even_succ, <- Nat.negb_even.
  all: repeat destruct (Nat.even _); intuition discriminate.
Qed.

Definition filled (x : mark) : nat := match x with Empty => 0 | _ => 1 end.

Lemma count_sum m n l : Z.of_nat (count m n l) = sum2 m n (fun r c => Z.of_nat (filled (l r c))).
Proof. unfold count. rewrite total_sum. apply sum_ext. intros r _. apply total_sum. Qed.

Lemma nested_transpose m n : count m n nested = count n m nested.
Proof.
  apply Nat2Z.inj. rewrite !count_sum, <- sum2_transpose.
  apply sum2_ext. intros r c _ _. unfold nested. now rewrite Nat.min_comm.
Qed.

Lemma total_const n x : total n (fun _ => x) = n * x.
Proof. induction n; cbn [total]; lia. Qed.

Lemma total_first n f : total (S n) f = f 0 + total n (fun i => f (S i)).
Proof. induction n; cbn [total] in *; lia. Qed.

Lemma count_row m n l : count (S m) n l = count m n l + total n (fun c => filled (l m c)).
Proof. reflexivity. Qed.

(* Take off the outer L and the empty one inside it. *)
Lemma nested_step m n : count (S (S m)) (S (S n)) nested = count m n nested + m + n + 3.
Proof.
  induction m as [| m IH].
  - rewrite !count_row, !total_first. cbn. rewrite !total_const. lia.
  - rewrite count_row, IH, count_row, !total_first. unfold nested. cbn [min Nat.even filled]. lia.
Qed.

Lemma nested_even_rows a : forall n, 2 * a <= S n -> count (2 * a) n nested = a * (n + 1).
Proof.
  induction a as [| a IH]; intros n Hn; [reflexivity |].
  replace (2 * S a) with (S (S (2 * a))) by lia. destruct n as [| [| n]]; [lia | |].
  - now replace a with 0 by lia.
  - rewrite nested_step, IH; lia.
Qed.

Lemma nested_odd_rows a : forall n, 2 * a < n -> count (S (2 * a)) n nested = S a * n.
Proof.
  induction a as [| a IH]; intros n Hn.
  - cbn. rewrite total_const. lia.
  - replace (2 * S a) with (S (S (2 * a))) by lia. destruct n as [| [| n]]; try lia.
    rewrite nested_step, IH; lia.
Qed.

(** * Drawing a weave *)

(* A block's own cell has the mark of the path through it, and is empty if two paths cross there. *)
Definition centre (left top bottom : mark) : mark :=
  match falls left + falls top, rises left + rises bottom with
  | 0, _ => Backslash
  | _, 0 => Slash
  | _, _ => Empty
  end.

(* Block (i, j) is cell (2 i, 2 j), and its edges are the four cells next to that. *)
Definition drawing (w : weave) : layout := fun r c =>
  let i := Nat.div2 r in let j := Nat.div2 c in
  match Nat.odd r, Nat.odd c with
  | false, false => centre (left_edge w i j) (top_edge w i j) (top_edge w (S i) j)
  | false, true => left_edge w i (S j)
  | true, false => top_edge w (S i) j
  | true, true => Empty
  end.

Lemma odd_double i : Nat.odd (2 * i) = false /\ Nat.odd (S (2 * i)) = true.
Proof. now rewrite Nat.odd_succ, Nat.odd_mul, Nat.even_mul. Qed.

(* Reduce a cell of the drawing whose row and column are of known parity. *)
Ltac read_drawing :=
  unfold drawing;
  rewrite ?Nat.div2_double, ?Nat.div2_succ_double, ?(proj1 (odd_double _)), ?(proj2 (odd_double _)).

Lemma even_or_odd r : exists i, r = 2 * i \/ r = S (2 * i).
Proof. destruct (Nat.Even_or_Odd r) as [[i ->] | [i ->]]; exists i; lia. Qed.

Lemma double_succ i : S (S (2 * i)) = 2 * S i.
Proof. lia. Qed.

(* Settle a claim on block (i, j) by trying all marks on its four edges. *)
Ltac by_tile w i j Tiled :=
  generalize (Tiled i j ltac:(lia) ltac:(lia)); unfold tiled, opposite; clear;
  destruct (left_edge w i j), (top_edge w i j), (left_edge w i (S j)), (top_edge w (S i) j);
  try discriminate; cbn; intuition discriminate.

(* Two neighbouring cells, unless one of them is always empty, belong to one block. *)
Lemma drawing_legal s t w :
  (forall i j, i < S s -> j < S t -> tiled w i j) -> legal (S (2 * s)) (S (2 * t)) (drawing w).
Proof.
  intros Tiled.
  apply legal_by_neighbours; intros r c;
    destruct (even_or_odd r) as [i [-> | ->]], (even_or_odd c) as [j [-> | ->]]; intros Hr Hc;
    rewrite ?double_succ; read_drawing; try (unfold opposite; clear; intuition discriminate).
  - by_tile w i j Tiled.
  - by_tile w i (S j) Tiled.
  - by_tile w i j Tiled.
  - by_tile w (S i) j Tiled.
  - by_tile w i (S j) Tiled.
  - by_tile w (S i) j Tiled.
  - by_tile w i j Tiled.
  - by_tile w (S i) (S j) Tiled.
Qed.

Section Counting.
  Local Open Scope Z_scope.
  Local Coercion Z.of_nat : nat >-> Z.

  Lemma sum2_quarters s t (f : grid) : sum2 (2 * s) (2 * t) f =
    sum2 s t (fun i j => f (2 * i)%nat (2 * j)%nat + f (2 * i)%nat (S (2 * j))
                         + (f (S (2 * i)) (2 * j)%nat + f (S (2 * i)) (S (2 * j)))).
  Proof.
    unfold sum2. rewrite sum_pairs. apply sum_ext. intros i _. now rewrite !sum_pairs, <- sum_add.
  Qed.

  Variables (s t p q : nat) (w : weave).
  Hypotheses (T : tidy (S s) (S t) p q w) (Hs : (p + q <= S s)%nat).
  Let cells : grid := fun r c => filled (drawing w r c).

  Lemma left_ends : sum (S s) (fun i => filled (left_edge w i 0)) = p + q.
  Proof.
    pose (before (i : nat) := Z.min i p + Z.max 0 (q + i - S s)).
    rewrite (sum_ext _ _ (fun i => before (S i) - before i)).
    - rewrite sum_telescope. unfold before. lia.
    - intros i Hi. rewrite (left_marks _ _ _ _ _ _ T Hi). unfold before.
      by_region; cbn [filled]; lia.
  Qed.

  (* With one more row and column, the board splits into squares of 2 x 2 cells, one to a block.
     Each holds two diagonals, but for terms that cancel between neighbours. *)
  Lemma padded_count : sum2 (2 * S s) (2 * S t) cells
    = 2 * S s * S t + sum (S s) (fun i => filled (left_edge w i (S t))) - (p + q).
  Proof.
    pose (u i j := Z.of_nat (falls (top_edge w i j))).
    pose (v i j := Z.of_nat (filled (left_edge w i j))).
    rewrite sum2_quarters.
    rewrite (sum2_ext _ _ _ (fun i j => 2 + ((u (S i) j - u i j) + (v i (S j) - v i j)))).
    - rewrite sum2_add, sum2_const, sum2_telescope, sum_zero
        by (intros; unfold u; now known_marks T).
      enough (sum (S s) (fun i => v i (S t) - v i O) + sum (S s) (fun i => v i O)
              = sum (S s) (fun i => v i (S t))) by (unfold v in *; rewrite <- left_ends; lia).
      rewrite <- sum_add. apply sum_ext. lia.
    - intros i j Hi Hj. unfold cells, u, v. read_drawing. by_tile w i j (all_tiled _ _ _ _ _ T).
  Qed.

  (* The extra row is empty, and the extra column holds the marks on the right border. *)
  Lemma padding : sum2 (2 * S s) (2 * S t) cells
    = count (S (2 * s)) (S (2 * t)) (drawing w) + sum (S s) (fun i => filled (left_edge w i (S t))).
  Proof.
    rewrite count_sum, <- (double_succ t), sum2_column, sum_pairs. f_equal.
    - rewrite <- double_succ, sum2_row, sum_zero; [apply Z.add_0_r |].
      intros c Hc. unfold cells. destruct (even_or_odd c) as [j [-> | ->]]; read_drawing;
        now known_marks T.
    - apply sum_ext. intros i _. unfold cells. read_drawing. apply Z.add_0_r.
  Qed.

  Lemma drawing_count : (count (S (2 * s)) (S (2 * t)) (drawing w) + (p + q) = 2 * S s * S t)%nat.
  Proof. pose proof padded_count. pose proof padding. lia. Qed.
End Counting.

(** * The theorem *)

(* At least k diagonals fit. The upper bound turns that into equality. *)
Definition fits (m n k : nat) : Prop := exists l, legal m n l /\ k <= count m n l.

Lemma nested_fits m n k : k <= count m n nested -> fits m n k.
Proof. exists nested. auto using nested_legal. Qed.

(* Split k paths as evenly as possible between the two kinds. *)
Lemma weave_fits s t k : k <= s -> k <= t -> 4 * (S s - k) * (S t - k) <= k * k ->
  fits (S (2 * s)) (S (2 * t)) (2 * S s * S t - k).
Proof.
  intros Hs Ht Area. destruct (even_or_odd k) as [p Halves].
  destruct (all_woven (S s - k) (S t - k) p (k - p)) as [w T]; [lia | lia | nia |].
  replace (p + (k - p) + (S s - k)) with (S s) in T by lia.
  replace (p + (k - p) + (S t - k)) with (S t) in T by lia.
  exists (drawing w). split.
  - apply drawing_legal, T.
  - pose proof (drawing_count _ _ _ _ _ T). lia.
Qed.

Lemma least_passes test limit :
  least test limit = limit \/ least test limit < limit /\ test (least test limit) = true.
Proof.
  revert test. induction limit as [| limit IH]; intros test; cbn [least]; [auto |].
  destruct (test 0) eqn:First; [auto with arith |].
  destruct (IH (fun k => test (S k))) as [-> | [? ?]]; auto with arith.
Qed.

Lemma odd_sides_fit s t : fits (S (2 * s)) (S (2 * t)) (2 * S s * S t - fewest_paths (S s) (S t)).
Proof.
  unfold fewest_paths. edestruct least_passes as [-> | [Few Passes]].
  - apply nested_fits. destruct (le_lt_dec s t); [| rewrite nested_transpose];
      rewrite nested_odd_rows; lia.
  - apply Nat.leb_le in Passes. apply weave_fits; [lia | lia | exact Passes].
Qed.

(* Nested Ls reach the bound of an even side, unless the other side is even and shorter. *)
Lemma nested_even_side a n :
  2 * a <= n \/ Nat.even n = false -> count (2 * a) n nested = a * (n + 1).
Proof.
  intros Other. destruct (le_lt_dec (2 * a) n); [apply nested_even_rows; lia |].
  destruct (even_or_odd n) as [b [-> | ->]].
  - rewrite Nat.even_mul in Other. destruct Other; [lia | discriminate].
  - rewrite nested_transpose, nested_odd_rows; lia.
Qed.

Lemma bound_fits m n : fits m n (bound m n).
Proof.
  unfold bound. pose proof (halves m) as Hm. pose proof (halves n) as Hn.
  destruct (Nat.even m) eqn:Em, (Nat.even n) eqn:En.
  4: { cbv zeta. destruct ((m + 1) / 2) as [| s], ((n + 1) / 2) as [| t]; try lia.
       replace m with (S (2 * s)) by lia. replace n with (S (2 * t)) by lia. apply odd_sides_fit. }
  all: apply nested_fits; pose proof (nested_even_side (m / 2) n) as Rows;
    pose proof (nested_even_side (n / 2) m) as Columns; rewrite nested_transpose in Columns.
  - rewrite <- Hm in Rows. rewrite <- Hn in Columns. lia.
  - rewrite <- Hm in Rows. rewrite Rows; auto.
  - rewrite <- Hn in Columns. rewrite Columns; auto.
Qed.

Theorem attained : forall m n, exists l, legal m n l /\ count m n l = bound m n.
Proof.
  intros m n. destruct (bound_fits m n) as (l & Legal & Enough).
  exists l. auto using Nat.le_antisymm, upper_bound.
Qed.
