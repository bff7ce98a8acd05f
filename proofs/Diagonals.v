(* The most diagonals that fit an m x n board without touching: the upper bound.
   Attained.v reaches it. docs/theorem.md gives the same argument in words. *)

Require Import Arith Lia ZArith List.
Import ListNotations.

(** * Specification *)

Inductive mark := Empty | Slash | Backslash.

(* A layout gives the mark in each row and column, counted from 0 at the top left. *)
Definition layout := nat -> nat -> mark.

(* The end points of the diagonal in cell (r, c), whose top left corner is the point (r, c). *)
Definition ends (x : mark) (r c : nat) : list (nat * nat) :=
  match x with
  | Empty => []
  | Slash => [(r, c + 1); (r + 1, c)]
  | Backslash => [(r, c); (r + 1, c + 1)]
  end.

(* Two cells of the board whose diagonals share an end point are the same cell. *)
Definition legal (m n : nat) (l : layout) : Prop :=
  forall r c r' c' point, r < m -> c < n -> r' < m -> c' < n ->
    In point (ends (l r c) r c) -> In point (ends (l r' c') r' c') -> r = r' /\ c = c'.

(* f 0 + ... + f (n - 1) *)
Fixpoint total (n : nat) (f : nat -> nat) : nat :=
  match n with 0 => 0 | S n => total n f + f n end.

Definition count (m n : nat) (l : layout) : nat :=
  total m (fun r => total n (fun c => match l r c with Empty => 0 | _ => 1 end)).

(* The least k below the limit that passes the test, or else the limit. *)
Fixpoint least (test : nat -> bool) (limit : nat) : nat :=
  match limit with
  | 0 => 0
  | S limit => if test 0 then 0 else S (least (fun k => test (S k)) limit)
  end.

(* The least k with 4 (s - k) (t - k) <= k^2. Subtraction stops at 0, so min s t passes. *)
Definition fewest_paths (s t : nat) : nat :=
  least (fun k => 4 * (s - k) * (t - k) <=? k * k) (min s t).

Definition bound (m n : nat) : nat :=
  match Nat.even m, Nat.even n with
  | true, true => min (m / 2 * (n + 1)) (n / 2 * (m + 1))
  | true, false => m / 2 * (n + 1)
  | false, true => n / 2 * (m + 1)
  | false, false => let s := (m + 1) / 2 in let t := (n + 1) / 2 in 2 * s * t - fewest_paths s t
  end.

(** * Finite sums *)

Local Open Scope Z_scope.
Local Coercion Z.of_nat : nat >-> Z.

Definition grid := nat -> nat -> Z.

Fixpoint sum (n : nat) (f : nat -> Z) : Z :=
  match n with O => 0 | S n => sum n f + f n end.

Definition sum2 (m n : nat) (f : grid) : Z := sum m (fun i => sum n (f i)).

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; intros H; cbn [sum]; [lia | apply Z.add_le_mono; auto]. Qed.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. induction n; intros H; cbn [sum]; [lia | f_equal; auto]. Qed.

Lemma sum_const n x : sum n (fun _ => x) = n * x.
Proof. induction n; cbn [sum]; lia. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. intros H. rewrite (sum_ext _ _ _ H), sum_const. lia. Qed.

Lemma sum_add n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; cbn [sum]; lia. Qed.

Lemma sum_telescope n (f : nat -> Z) : sum n (fun i => f (S i) - f i) = f n - f O.
Proof. induction n; cbn [sum]; lia. Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n; cbn [sum] in *; lia. Qed.

Lemma sum_reverse n f : sum n (fun i => f (n - S i)%nat) = sum n f.
Proof.
  induction n; [easy |]. rewrite sum_first. cbn [sum Nat.sub]. rewrite IHn, Nat.sub_0_r. lia.
Qed.

Lemma sum_pairs n f : sum (2 * n) f = sum n (fun i => f (2 * i)%nat + f (S (2 * i))).
Proof.
  induction n; [easy |]. replace (2 * S n)%nat with (S (S (2 * n))) by lia. cbn [sum]. lia.
Qed.

Lemma sum_min (n p : nat) : 2 * sum n (fun i => Z.min i p) = Z.min n p * (2 * n - Z.min n p - 1).
Proof. induction n; cbn [sum]; nia. Qed.

Lemma sum2_le m n f g :
  (forall i j, (i < m)%nat -> (j < n)%nat -> f i j <= g i j) -> sum2 m n f <= sum2 m n g.
Proof. intros H. apply sum_le; intros. apply sum_le; auto. Qed.

Lemma sum2_ext m n f g :
  (forall i j, (i < m)%nat -> (j < n)%nat -> f i j = g i j) -> sum2 m n f = sum2 m n g.
Proof. intros H. apply sum_ext; intros. apply sum_ext; auto. Qed.

Lemma sum2_const m n x : sum2 m n (fun _ _ => x) = m * n * x.
Proof. unfold sum2. rewrite !sum_const. lia. Qed.

Lemma sum2_add m n f g : sum2 m n (fun i j => f i j + g i j) = sum2 m n f + sum2 m n g.
Proof. unfold sum2. rewrite <- sum_add. apply sum_ext; intros. apply sum_add. Qed.

Lemma sum2_row m n f : sum2 (S m) n f = sum2 m n f + sum n (f m).
Proof. reflexivity. Qed.

Lemma sum2_column m n f : sum2 m (S n) f = sum2 m n f + sum m (fun i => f i n).
Proof. apply sum_add. Qed.

Lemma sum2_transpose m n f : sum2 n m (fun j i => f i j) = sum2 m n f.
Proof. induction m; [now apply sum_zero |]. now rewrite sum2_column, sum2_row, IHm. Qed.

Lemma sum2_mirror m n f : sum2 m n (fun i j => f i (n - S j)%nat) = sum2 m n f.
Proof. apply sum_ext; intros. apply sum_reverse. Qed.

(* Inner edges cancel; only the border remains. *)
Lemma sum2_telescope m n (u v : grid) :
  sum2 m n (fun i j => (u (S i) j - u i j) + (v i (S j) - v i j))
  = sum n (fun j => u m j - u O j) + sum m (fun i => v i n - v i O).
Proof.
  rewrite sum2_add. f_equal.
  - rewrite <- sum2_transpose. apply sum_ext; intros j _. apply (sum_telescope m (fun i => u i j)).
  - apply sum_ext; intros i _. apply sum_telescope.
Qed.

(** * Heights and the covering inequality (section 3 of docs/theorem.md) *)

Definition rise (h : grid) (i j : nat) : Z := h (S i) (S j) - h i j.

(* The level lines of a height are q disjoint rising paths through s x t blocks. *)
Record height (s t q : nat) (h : grid) : Prop := {
  height_top : forall j, h O j = 0;
  height_left : forall i, h i O = 0;
  height_bottom : forall j, (j <= t)%nat -> h s j = Z.min j q;
  height_right : forall i, (i <= s)%nat -> h i t = Z.min i q;
  height_block : forall i j, (i < s)%nat -> (j < t)%nat ->
    h i j <= h (S i) j <= h (S i) (S j) /\ h i j <= h i (S j) <= h (S i) (S j) /\ rise h i j <= 1
}.

Lemma sum_rise s t q h :
  height s t q h -> (q <= s)%nat -> (q <= t)%nat -> sum2 s t (rise h) = q * (s + t - q).
Proof.
  intros [Top Left Bottom Right _] Hs Ht.
  rewrite (sum2_ext _ _ _ (fun i j => (h (S i) (S j) - h i (S j)) + (h i (S j) - h i j)))
    by (unfold rise; lia).
  rewrite (sum2_telescope s t (fun i j => h i (S j)) h).
  rewrite (sum_ext t _ (fun j => Z.min (S j) q)) by (intros; rewrite Top, Bottom; lia).
  rewrite (sum_ext s _ (fun i => Z.min i q)) by (intros; rewrite Left, Right; lia).
  pose proof (sum_min s q) as Rows. pose proof (sum_min (S t) q) as Columns.
  rewrite sum_first in Columns. rewrite Z.min_r in Rows by lia.
  rewrite (Z.min_r (S t)) in Columns by lia. lia.
Qed.

(* Twice the signed area of the image of block (i, j) under (f, g). *)
Definition area (f g : grid) (i j : nat) : Z :=
  (f (S i) j - f i (S j)) * (g (S i) (S j) - g i j)
  - (f (S i) (S j) - f i j) * (g (S i) j - g i (S j)).

Definition mirror (t : nat) (h : grid) : grid := fun i j => h i (t - j)%nat.

Section Covering.
  Variables (s t p q : nat) (h g : grid).
  Hypotheses (Hh : height s t p h) (Hg : height s t q g).
  Let f := mirror t h.

  (* The border goes once round a p x q rectangle. *)
  Lemma sum_area : (p + q <= t)%nat -> sum2 s t (area f g) = 2 * p * q.
  Proof.
    intros Ht. destruct Hh as [hTop hLeft hBottom _ _], Hg as [gTop gLeft gBottom _ _].
    pose (u i j := f i j * g i (S j) - f i (S j) * g i j).
    pose (v i j := f (S i) j * g i j - f i j * g (S i) j).
    rewrite (sum2_ext _ _ _ (fun i j => (u (S i) j - u i j) + (v i (S j) - v i j)))
      by (intros; unfold area, u, v; ring).
    rewrite sum2_telescope, (sum_zero s)
      by (intros; unfold v, f, mirror; rewrite Nat.sub_diag, !hLeft, !gLeft; ring).
    pose (swept (j : nat) := p * Z.min j q - q * Z.min (t - j)%nat p).
    rewrite (sum_ext t _ (fun j => swept (S j) - swept j)).
    - rewrite sum_telescope. unfold swept. nia.
    - intros j Hj. unfold u, swept, f, mirror. rewrite !gTop, !hBottom, !gBottom by lia.
      destruct (le_lt_dec q j).
      + rewrite !(Z.min_r _ q) by lia. ring.
      + rewrite !(Z.min_r _ p) by lia. ring.
  Qed.

  Hypothesis cover : forall i j, (i < s)%nat -> (j < t)%nat ->
    rise h i (t - S j) = 1 \/ rise g i j = 1.

  (* 1 <= F + G - A, doubled. *)
  Lemma block_area i j : (i < s)%nat -> (j < t)%nat ->
    2 + area f g i j <= (rise h i (t - S j) + rise g i j) + (rise h i (t - S j) + rise g i j).
  Proof.
    intros Hi Hj. pose proof (cover i j Hi Hj) as Cover.
    pose proof (height_block _ _ _ _ Hh i (t - S j) Hi ltac:(lia)) as Bh.
    pose proof (height_block _ _ _ _ Hg i j Hi Hj) as Bg.
    unfold area, f, mirror, rise in *. replace (t - j)%nat with (S (t - S j)) by lia.
    assert (Small : forall F G x y, -F <= x <= F -> -G <= y <= G -> F <= 1 -> G <= 1 ->
      F = 1 \/ G = 1 -> 2 + (F * G - x * y) <= (F + G) + (F + G)) by (clear; nia).
    apply Small; lia.
  Qed.

  Lemma covering : (p + q <= s)%nat -> (p + q <= t)%nat ->
    s * t <= p * (s + t - p) + q * (s + t - q) - p * q.
  Proof.
    intros Hs Ht. pose proof (sum2_le s t _ _ block_area) as H.
    rewrite !sum2_add, sum2_const, sum_area, sum2_mirror in H by lia.
    rewrite (sum_rise s t p h Hh), (sum_rise s t q g Hg) in H by lia. lia.
  Qed.
End Covering.

(* Any monotone function from 0 to q can be smoothed into a height that rises wherever it does. *)
Section Smoothing.
  Variables (s t q : nat) (c : grid).
  Hypothesis c_nonneg : forall i j, 0 <= c i j.
  Hypothesis c_monotone : forall i j i' j', (i <= i')%nat -> (j <= j')%nat -> c i j <= c i' j'.
  Hypothesis c_last : c s t <= q.

  Let ramp (i j : nat) := Z.max (q - (s - i)) (q - (t - j)).

  Lemma ramp_step i j : ramp (S i) (S j) = ramp i j + 1.
  Proof. unfold ramp. lia. Qed.

  Fixpoint smooth (i j : nat) : Z :=
    match i, j with
    | S i, S j => Z.min (smooth i j + 1) (Z.max (c (S i) (S j)) (ramp (S i) (S j)))
    | _, _ => 0
    end.

  Lemma smooth_range : forall i j : nat,
    0 <= smooth i j /\ smooth i j <= i /\ smooth i j <= j /\
    Z.min (Z.min i j) (ramp i j) <= smooth i j <= Z.max (c i j) (ramp i j).
  Proof.
    induction i; intros j; [| destruct j]; cbn [smooth].
    - pose proof (c_nonneg O j). lia.
    - pose proof (c_nonneg (S i) O). lia.
    - specialize (IHi j). pose proof (c_nonneg (S i) (S j)). rewrite ramp_step. lia.
  Qed.

  Lemma smooth_monotone :
    forall i j i' j', (i <= i')%nat -> (j <= j')%nat -> smooth i j <= smooth i' j'.
  Proof.
    induction i; intros j i' j' Hi Hj; [| destruct j].
    1, 2: pose proof (smooth_range i' j'); cbn [smooth]; lia.
    destruct i', j'; try lia. cbn [smooth].
    pose proof (IHi j i' j'). pose proof (c_monotone _ _ _ _ Hi Hj). unfold ramp. lia.
  Qed.

  Lemma smooth_height : (q <= min s t)%nat -> height s t q smooth.
  Proof.
    intros Hq. split.
    - reflexivity.
    - now intros [].
    - intros j Hj. pose proof (smooth_range s j). pose proof (c_monotone s j s t).
      unfold ramp in *. lia.
    - intros i Hi. pose proof (smooth_range i t). pose proof (c_monotone i t s t).
      unfold ramp in *. lia.
    - intros i j _ _. repeat split; try (apply smooth_monotone; lia).
      unfold rise. cbn [smooth]. lia.
  Qed.

  Lemma smooth_rises i j : 1 <= rise c i j -> rise smooth i j = 1.
  Proof. pose proof (smooth_range i j). unfold rise. cbn [smooth]. rewrite ramp_step. lia. Qed.
End Smoothing.

(** * From diagonals to heights (sections 1 and 2 of docs/theorem.md) *)

(* A legal layout as two 0/1 grids, one per direction. Cells are numbered from 1 here, inside an
   empty frame, so the four cells round the point (r, c) are (r, c) to (r + 1, c + 1). *)
Record packing (m n : nat) (slash back : grid) : Prop := {
  packing_cell : forall r c, 0 <= slash r c /\ 0 <= back r c /\ slash r c + back r c <= 1;
  packing_frame : forall r c, (r = 0 \/ m < r \/ c = 0 \/ n < c)%nat ->
    slash r c = 0 /\ back r c = 0;
  packing_point : forall r c, back r c + slash r (S c) + slash (S r) c + back (S r) (S c) <= 1
}.

Definition size (m n : nat) (slash back : grid) : Z :=
  sum2 (S m) (S n) (fun r c => slash r c + back r c).

Definition transpose (f : grid) : grid := fun r c => f c r.

Lemma packing_transpose m n slash back :
  packing m n slash back -> packing n m (transpose slash) (transpose back).
Proof.
  intros [Cell Frame Point]. unfold transpose. split; intros r c.
  - apply Cell.
  - intros. apply Frame. lia.
  - specialize (Point c r). lia.
Qed.

Lemma packing_mirror m n slash back :
  packing m n slash back -> packing m n (mirror (S n) back) (mirror (S n) slash).
Proof.
  intros [Cell Frame Point]. unfold mirror. split; intros r c.
  - specialize (Cell r (S n - c)%nat). lia.
  - specialize (Frame r (S n - c)%nat). lia.
  - destruct (le_lt_dec c n).
    + replace (S n - c)%nat with (S (S n - S c)) by lia. specialize (Point r (S n - S c)%nat). lia.
    + replace (S n - c)%nat with O by lia. replace (S n - S c)%nat with O by lia.
      pose proof (Frame r O). pose proof (Frame (S r) O). lia.
Qed.

Lemma even_rows a n slash back :
  packing (2 * a) n slash back -> size (2 * a) n slash back <= a * (n + 1).
Proof.
  intros [Cell Frame Point]. unfold size, sum2.
  rewrite sum_first, sum_zero, sum_pairs by (intros c _; specialize (Frame O c); lia).
  rewrite <- sum_const. apply sum_le. intros i _. set (r := S (2 * i)).
  (* The diagonals that end on the first j points of grid line r. *)
  assert (Line : forall j, sum j (fun c => slash r c + back r c)
    + sum j (fun c => slash (S r) c + back (S r) c) + slash r j + back (S r) j <= j).
  { induction j; cbn [sum].
    - pose proof (Frame r O). pose proof (Frame (S r) O). lia.
    - specialize (Point r j). lia. }
  specialize (Line (S n)). pose proof (Cell r (S n)). pose proof (Cell (S r) (S n)). lia.
Qed.

Lemma even_columns m b slash back :
  packing m (2 * b) slash back -> size m (2 * b) slash back <= b * (m + 1).
Proof.
  intros H. unfold size. rewrite <- sum2_transpose.
  apply (even_rows _ _ _ _ (packing_transpose _ _ _ _ H)).
Qed.

(* The odd diagonals that block (i, j) adds to the blocks above and left. The last is its loop. *)
Definition odd_at (slash back : grid) (i j : nat) : Z :=
  slash (2 * i)%nat (2 * j)%nat + back (2 * i)%nat (S (2 * j))
  + back (S (2 * i)) (2 * j)%nat + slash (S (2 * i)) (S (2 * j)).

(* The number of rising chains that meet the top left i x j blocks. *)
Definition chains (slash back : grid) (i j : nat) : Z := i * j - sum2 i j (odd_at slash back).

(* The odd diagonals that end on the NE points of the first j blocks of row i. *)
Lemma odd_row m n slash back i j : packing m n slash back ->
  sum j (odd_at slash back i) + slash (2 * i)%nat (2 * j)%nat + back (S (2 * i)) (2 * j)%nat <= j.
Proof.
  intros [_ Frame Point]. induction j; cbn [sum].
  - pose proof (Frame (2 * i) (2 * 0))%nat. pose proof (Frame (S (2 * i)) (2 * 0))%nat. lia.
  - replace (2 * S j)%nat with (S (S (2 * j))) by lia.
    specialize (Point (2 * i)%nat (S (2 * j))). unfold odd_at at 2. lia.
Qed.

(* The same for the SW points of the first i blocks of column j. *)
Lemma odd_column m n slash back i j : packing m n slash back ->
  sum i (fun i => odd_at slash back i j)
  + slash (2 * i)%nat (2 * j)%nat + back (2 * i)%nat (S (2 * j)) <= i.
Proof.
  intros H. rewrite (sum_ext _ _ (odd_at (transpose slash) (transpose back) j)).
  - apply (odd_row _ _ _ _ j i (packing_transpose _ _ _ _ H)).
  - intros. unfold odd_at, transpose. lia.
Qed.

Section Chains.
  Variables (m n : nat) (slash back : grid).
  Hypothesis H : packing m n slash back.
  Let c := chains slash back.

  Lemma chains_step i j :
    c i j <= c (S i) j /\ c i j <= c i (S j) /\ 1 - slash (S (2 * i)) (S (2 * j)) <= rise c i j.
  Proof.
    pose proof (odd_row _ _ _ _ i j H). pose proof (odd_column _ _ _ _ i j H).
    pose proof (packing_cell _ _ _ _ H) as Cell. pose proof (Cell (2 * i) (2 * j))%nat.
    pose proof (Cell (S (2 * i)) (2 * j))%nat. pose proof (Cell (2 * i) (S (2 * j)))%nat.
    unfold rise, c, chains. rewrite !sum2_row, !sum2_column. cbn [sum].
    pose proof (eq_refl (odd_at slash back i j)) as Block. unfold odd_at at 2 in Block. lia.
  Qed.

  Lemma chains_monotone i j i' j' : (i <= i')%nat -> (j <= j')%nat -> c i j <= c i' j'.
  Proof.
    intros Hi Hj. transitivity (c i' j).
    - induction Hi as [| i' _ IH]; [| pose proof (chains_step i' j)]; lia.
    - induction Hj as [| j' _ IH]; [| pose proof (chains_step i' j')]; lia.
  Qed.

  Lemma chains_nonneg i j : 0 <= c i j.
  Proof. apply (chains_monotone O O); lia. Qed.

  (* There are s t - q odd diagonals, and a height that rises at each block with no odd loop. *)
  Lemma odd_height (s t : nat) : exists (q : nat) (g : grid),
    sum2 s t (odd_at slash back) = s * t - q /\ ((q <= min s t)%nat -> height s t q g) /\
    forall i j, slash (S (2 * i)) (S (2 * j)) = 0 -> rise g i j = 1.
  Proof.
    destruct (Z_of_nat_complete _ (chains_nonneg s t)) as [q Hq].
    exists q, (smooth s t q c). split; [| split].
    - unfold c, chains in Hq. lia.
    - apply smooth_height; auto using chains_nonneg, chains_monotone. lia.
    - intros i j NoLoop. pose proof (chains_step i j).
      apply smooth_rises; auto using chains_nonneg, chains_monotone. lia.
  Qed.
End Chains.

(* The even diagonals are the odd diagonals of the mirror image. *)
Lemma size_by_parity m n s t slash back :
  packing m n slash back -> S m = (2 * s)%nat -> S n = (2 * t)%nat ->
  size m n slash back = sum2 s t (odd_at (mirror (S n) back) (mirror (S n) slash))
                        + sum2 s t (odd_at slash back).
Proof.
  intros [_ Frame _] Hm Hn. unfold size. rewrite Hm, Hn, <- (sum2_mirror s t). unfold sum2.
  rewrite sum_pairs, <- sum_add. apply sum_ext. intros i _.
  (* In the mirror image the even columns fall to the next block; the frame absorbs the shift. *)
  pose (shifted j := back (2 * i)%nat (2 * j)%nat + slash (S (2 * i)) (2 * j)%nat).
  assert (Shift : sum t (fun j => shifted (S j) - shifted j) = 0).
  { rewrite sum_telescope. unfold shifted.
    pose proof (Frame (2 * i) (2 * t))%nat. pose proof (Frame (S (2 * i)) (2 * t))%nat.
    pose proof (Frame (2 * i) (2 * 0))%nat. pose proof (Frame (S (2 * i)) (2 * 0))%nat. lia. }
  rewrite <- Z.add_0_r at 1. rewrite <- Shift, !sum_pairs, <- !sum_add. apply sum_ext. intros j Hj.
  unfold odd_at, mirror, shifted.
  replace (2 * t - 2 * (t - S j))%nat with (2 * S j)%nat by lia.
  replace (2 * t - S (2 * (t - S j)))%nat with (S (2 * j)) by lia. lia.
Qed.

Lemma least_le test limit k : test k = true -> (least test limit <= k)%nat.
Proof.
  revert test k. induction limit; intros test k Hk; cbn [least]; [lia |].
  destruct (test O) eqn:First; [lia |]. destruct k; [congruence |]. apply le_n_S. auto.
Qed.

(* The p falling and q rising chains cover the blocks, so p + q is at least fewest_paths. *)
Lemma odd_sides m n s t slash back :
  packing m n slash back -> S m = (2 * s)%nat -> S n = (2 * t)%nat ->
  size m n slash back <= 2 * s * t - fewest_paths s t.
Proof.
  intros H Hm Hn. rewrite (size_by_parity m n s t) by assumption.
  destruct (odd_height _ _ _ _ (packing_mirror _ _ _ _ H) s t) as (p & h & -> & Hh & Falls).
  destruct (odd_height _ _ _ _ H s t) as (q & g & -> & Hg & Rises).
  enough (fewest_paths s t <= p + q)%nat by lia.
  apply least_le, Nat.leb_le.
  destruct (le_lt_dec s (p + q)) as [| Hs]; [replace (s - (p + q))%nat with O; lia |].
  destruct (le_lt_dec t (p + q)) as [| Ht]; [replace (t - (p + q))%nat with O; lia |].
  assert (Cover : s * t <= p * (s + t - p) + q * (s + t - q) - p * q).
  { apply (covering s t p q h g (Hh ltac:(lia)) (Hg ltac:(lia))); try lia. intros i j _ Hj.
    specialize (Falls i (t - S j)%nat). specialize (Rises i j). unfold mirror in Falls.
    replace (S n - S (2 * (t - S j)))%nat with (S (2 * j)) in Falls by lia.
    pose proof (packing_cell _ _ _ _ H (S (2 * i)) (S (2 * j))). lia. }
  apply Nat2Z.inj_le. rewrite !Nat2Z.inj_mul, !Nat2Z.inj_sub by lia.
  pose proof (Z.square_nonneg (p - q)). lia.
Qed.

(** * Back to the specification *)

Section Layout.
  Variables (m n : nat) (l : layout).

  Definition framed (r c : nat) : mark :=
    match r, c with
    | S r, S c => if lt_dec r m then if lt_dec c n then l r c else Empty else Empty
    | _, _ => Empty
    end.

  Definition slashes : grid := fun r c => match framed r c with Slash => 1 | _ => 0 end.
  Definition backslashes : grid := fun r c => match framed r c with Backslash => 1 | _ => 0 end.

  Lemma framed_inside r c : framed r c <> Empty ->
    exists r0 c0, (r = S r0 /\ c = S c0 /\ r0 < m /\ c0 < n)%nat /\ l r0 c0 = framed r c.
  Proof.
    destruct r as [| r], c as [| c]; cbn [framed]; try easy.
    destruct (lt_dec r m), (lt_dec c n); try easy. now exists r, c.
  Qed.

  Lemma total_sum k f : Z.of_nat (total k f) = sum k (fun i => f i).
  Proof. induction k; cbn [total sum]; lia. Qed.

  Lemma count_size : Z.of_nat (count m n l) = size m n slashes backslashes.
  Proof.
    unfold count, size, sum2. rewrite total_sum, sum_first, (sum_zero (S n)) by easy.
    apply sum_ext. intros r Hr. rewrite total_sum, sum_first. apply sum_ext. intros c Hc.
    unfold slashes, backslashes, framed. now destruct (lt_dec r m), (lt_dec c n), (l r c).
  Qed.

  Hypothesis Legal : legal m n l.

  (* The diagonal in the framed cell (r, c) ends at the point (y, x). *)
  Definition touches (y x r c : nat) : Prop :=
    exists r0 c0,
      (r = S r0 /\ c = S c0 /\ r0 < m /\ c0 < n)%nat /\ In (y, x) (ends (l r0 c0) r0 c0).

  Lemma touches_once y x r c r' c' : touches y x r c -> touches y x r' c' -> r = r' /\ c = c'.
  Proof.
    intros (a & b & ? & ?) (a' & b' & ? & ?). enough (a = a' /\ b = b') by lia.
    apply (Legal a b a' b' (y, x)); tauto.
  Qed.

  Lemma slash_touches y x r c : (r = y /\ c = S x) \/ (r = S y /\ c = x) ->
    slashes r c = 0 \/ slashes r c = 1 /\ touches y x r c.
  Proof.
    intros Near. unfold slashes. destruct (framed r c) eqn:E; auto. right. split; [easy |].
    destruct (framed_inside r c) as (a & b & Inside & Mark); [congruence |].
    exists a, b. split; [easy |]. rewrite Mark, E. cbn. rewrite !pair_equal_spec. lia.
  Qed.

  Lemma backslash_touches y x r c : (r = y /\ c = x) \/ (r = S y /\ c = S x) ->
    backslashes r c = 0 \/ backslashes r c = 1 /\ touches y x r c.
  Proof.
    intros Near. unfold backslashes. destruct (framed r c) eqn:E; auto. right. split; [easy |].
    destruct (framed_inside r c) as (a & b & Inside & Mark); [congruence |].
    exists a, b. split; [easy |]. rewrite Mark, E. cbn. rewrite !pair_equal_spec. lia.
  Qed.

  Lemma legal_packing : packing m n slashes backslashes.
  Proof.
    split; intros r c.
    - unfold slashes, backslashes. destruct (framed r c); lia.
    - intros Outside. pose proof (framed_inside r c) as Inside. unfold slashes, backslashes.
      destruct (framed r c); [easy | |]; destruct Inside as (a & b & ? & _); (easy || lia).
    - destruct (backslash_touches r c r c ltac:(auto)) as [-> | [-> ?]],
        (slash_touches r c r (S c) ltac:(auto)) as [-> | [-> ?]],
        (slash_touches r c (S r) c ltac:(auto)) as [-> | [-> ?]],
        (backslash_touches r c (S r) (S c) ltac:(auto)) as [-> | [-> ?]]; try lia.
      all: match goal with A : touches _ _ _ _, B : touches _ _ _ _ |- _ =>
        pose proof (touches_once _ _ _ _ _ _ A B); lia end.
  Qed.
End Layout.

Local Close Scope Z_scope.

Lemma halves n : if Nat.even n then n = 2 * (n / 2) else S n = 2 * ((n + 1) / 2).
Proof.
  destruct (Nat.even n) eqn:E.
  - apply Nat.even_spec in E as [a ->]. now rewrite (Nat.mul_comm 2 a), Nat.div_mul, Nat.mul_comm.
  - assert (Nat.Odd n) as [a ->] by (apply Nat.odd_spec; unfold Nat.odd; now rewrite E).
    replace (2 * a + 1 + 1) with (S a * 2) by lia. rewrite Nat.div_mul; lia.
Qed.

Theorem upper_bound : forall m n layout, legal m n layout -> count m n layout <= bound m n.
Proof.
  intros m n l Legal. pose proof (legal_packing m n l Legal) as H.
  pose proof (count_size m n l) as Count.
  assert (Rows : forall a, m = 2 * a -> count m n l <= a * (n + 1)).
  { intros a ->. apply even_rows in H. lia. }
  assert (Columns : forall b, n = 2 * b -> count m n l <= b * (m + 1)).
  { intros b ->. apply even_columns in H. lia. }
  pose proof (halves m) as Hm. pose proof (halves n) as Hn. unfold bound.
  destruct (Nat.even m), (Nat.even n); auto using Nat.min_glb.
  pose proof (odd_sides _ _ _ _ _ _ H Hm Hn). cbv zeta. lia.
Qed.

(** * Examples *)

Example bound_5_5 : bound 5 5 = 16. Proof. reflexivity. Qed.
Example bound_7_7 : bound 7 7 = 29. Proof. reflexivity. Qed.
Example bound_33_33 : bound 33 33 = 566. Proof. reflexivity. Qed.
Example bound_4_6 : bound 4 6 = 14. Proof. reflexivity. Qed.

(* The specification rejects two diagonals in line. Attained.v has a layout that it accepts. *)
Example touching_is_illegal : ~ legal 2 2 (fun _ _ => Backslash).
Proof. intros H. destruct (H 0 0 1 1 (1, 1)); cbn; auto. discriminate. Qed.
