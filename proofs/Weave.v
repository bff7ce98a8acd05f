(* Weaves: p falling and q rising paths can cover (p + q + a) x (p + q + b) blocks if a b <= p q.
   Section 4 of docs/theorem.md gives the same induction in words. *)

Require Import Arith Bool Lia.
Require Import Diagonals.

(** * Tidy weaves *)

(* A weave is given by the marks on the edges of its blocks: Slash where a falling path crosses the
   edge, Backslash where a rising one does. An edge has one mark, so no two paths share a step. *)
Record weave := { left_edge : nat -> nat -> mark; top_edge : nat -> nat -> mark }.

Definition falls (x : mark) : nat := match x with Slash => 1 | _ => 0 end.
Definition rises (x : mark) : nat := match x with Backslash => 1 | _ => 0 end.

(* A block lies on a falling path, a rising path, or one of each. A falling path enters from the
   left or the top, and may stop. A rising path enters from the left or the bottom, and goes on. *)
Definition tile (left top right bottom : mark) : bool :=
  let falling := falls left + falls top in
  let rising := rises left + rises bottom in
  (falling <=? 1) && (rising <=? 1) && (1 <=? falling + rising)
  && (falls right + falls bottom <=? falling) && (rises right + rises top =? rising).

Definition tiled (w : weave) (i j : nat) : Prop :=
  tile (left_edge w i j) (top_edge w i j) (left_edge w i (S j)) (top_edge w (S i) j) = true.

(* A weave of s x t blocks whose paths run along the rows of three corner triangles. The p falling
   paths enter at the top left; the q rising paths enter at the bottom left and leave at the top
   right. Nothing else crosses the border. *)
Record tidy (s t p q : nat) (w : weave) : Prop := {
  all_tiled : forall i j, i < s -> j < t -> tiled w i j;
  top_left_rows : forall i j, i + j < p -> left_edge w i j = Slash;
  top_left_columns : forall i j, i + j < p -> top_edge w i j = Empty;
  bottom_left_rows : forall i j, i < s -> s + j <= q + i -> left_edge w i j = Backslash;
  bottom_left_columns : forall i j, i <= s -> s + j < q + i -> top_edge w i j = Empty;
  top_right_rows : forall i j, j <= t -> t + i < q + j -> left_edge w i j = Backslash;
  top_right_columns : forall i j, j < t -> t + i <= q + j -> top_edge w i j = Empty;
  left_border : forall i j, j = 0 -> p <= i -> q + i < s -> left_edge w i j = Empty;
  right_border : forall i j, j = t -> q <= i < s -> left_edge w i j = Empty;
  top_border : forall i j, i = 0 -> j < t -> top_edge w i j = Empty;
  bottom_border : forall i j, i = s -> j < t -> top_edge w i j = Empty
}.

Definition woven (a b p q : nat) : Prop := exists w, tidy (p + q + a) (p + q + b) p q w.

(** * Tactics *)

Ltac split_on test :=
  match test with
  | ?head && _ => split_on head
  | ?head || _ => split_on head
  | ?x <? ?y => destruct (Nat.ltb_spec x y)
  | ?x <=? ?y => destruct (Nat.leb_spec x y)
  end.

(* The weaves below are defined region by region. Visit each region that is not empty. *)
Ltac by_region :=
  repeat match goal with |- context [if ?test then _ else _] =>
    split_on test; try (exfalso; lia); cbn [andb orb]
  end.

(* Fill in the marks that lie in the triangles or on the border of a tidy weave. *)
Ltac known_marks T :=
  repeat match goal with
  | |- context [left_edge _ ?i ?j] =>
    first [ rewrite (top_left_rows _ _ _ _ _ T i j) by lia
          | rewrite (bottom_left_rows _ _ _ _ _ T i j) by lia
          | rewrite (top_right_rows _ _ _ _ _ T i j) by lia
          | rewrite (left_border _ _ _ _ _ T i j) by lia
          | rewrite (right_border _ _ _ _ _ T i j) by lia ]
  | |- context [top_edge _ ?i ?j] =>
    first [ rewrite (top_border _ _ _ _ _ T i j) by lia
          | rewrite (bottom_border _ _ _ _ _ T i j) by lia
          | rewrite (top_left_columns _ _ _ _ _ T i j) by lia
          | rewrite (bottom_left_columns _ _ _ _ _ T i j) by lia
          | rewrite (top_right_columns _ _ _ _ _ T i j) by lia ]
  end.

Lemma left_marks s t p q w i : tidy s t p q w -> i < s ->
  left_edge w i 0 = if i <? p then Slash else if i <? s - q then Empty else Backslash.
Proof. intros T Hi. by_region; now known_marks T. Qed.

(** * Adding rising paths *)

(* The falling paths drop a rows in the first p columns. In the next a columns, a rising paths climb
   across them, to run out along the top a rows. The weave w takes the rest, at the bottom right. *)
Definition add_rising (a p : nat) (w : weave) : weave := {|
  left_edge i j :=
    if j <? p then
      if i + j <? p then Slash else if i + j <? p + a then Empty
      else if i <? p + a then Slash else Backslash
    else if i <? a then
      if p + i <? j then Backslash else Empty
    else if j <? p + a then
      if i <? p + a then Slash else if i <? a + j then Empty else Backslash
    else left_edge w (i - a) (j - (p + a));
  top_edge i j :=
    if j <? p then
      if (p <=? i + j) && (i + j <? p + a) then Slash else Empty
    else if j <? p + a then
      if (j <? p + i) && (i <=? a + j) then Backslash else Empty
    else if i <? a then Empty
    else top_edge w (i - a) (j - (p + a))
|}.

(* It is enough that w takes over the rising paths and the upper k falling ones. The others stop. *)
Lemma add_rising_tiled a p k s t w : 0 < a -> k <= p ->
  (forall i j, i < s -> j < t -> tiled w i j) ->
  (forall i, i < s ->
    left_edge w i 0 = if i <? k then Slash else if i <? p + a then Empty else Backslash) ->
  (forall j, j < t -> top_edge w 0 j = Empty) ->
  forall i j, i < a + s -> j < p + a + t -> tiled (add_rising a p w) i j.
Proof.
  intros Ha Hk Tiled Left Top i j Hi Hj. unfold tiled. cbn [add_rising left_edge top_edge].
  assert (Zones : a <= i /\ p + a <= j \/ a <= i /\ S j = p + a \/ i < a \/ S j < p + a) by lia.
  destruct Zones as [Inside | [Seam | Outside]].
  - by_region. rewrite !Nat.sub_succ_l by lia. apply Tiled; lia.
  - replace (S j - (p + a)) with 0 by lia. rewrite Left by lia. now by_region.
  - by_region; try reflexivity. all: replace (S i - a) with 0 by lia; now rewrite Top by lia.
Qed.

Lemma woven_add_rising a b p q : 0 < a -> woven a b p q -> woven a (b + p) p (q + a).
Proof.
  intros Ha [w T]. exists (add_rising a p w). split; intros i j; intros.
  2-11: cbn [add_rising left_edge top_edge]; by_region; now known_marks T.
  apply (add_rising_tiled a p p (p + q + a) (p + q + b)); try lia.
  - apply T.
  - intros. by_region; now known_marks T.
  - intros. now known_marks T.
Qed.

(* In place of a smaller weave: b falling paths turn down as nested hooks and stop above row d.
   The rising paths, from row d on, pass under them and climb through the remaining columns. *)
Definition hooks (b d : nat) : weave := {|
  left_edge i j :=
    if j <? b then
      if i + j <? b then Slash else if i <? d then Empty else Backslash
    else
      if (j <=? b + i) && (b + i <? d + j) then Empty else Backslash;
  top_edge i j :=
    if j <? b then
      if (b <=? i + j) && (i <? d) then Slash else Empty
    else
      if (j <? b + i) && (b + i <=? d + j) then Backslash else Empty
|}.

Lemma woven_hooks a b p q : 0 < a <= q -> 0 < b <= p -> woven a b p q.
Proof.
  intros Ha Hb. exists (add_rising a p (hooks b (p + a))). split; intros i j; intros.
  2-11: cbn [add_rising hooks left_edge top_edge]; now by_region.
  apply (add_rising_tiled a p b (p + q) (q + b - a)); try lia.
  all: clear - Ha Hb; intros; unfold tiled; cbn [hooks left_edge top_edge]; now by_region.
Qed.

(** * Adding falling paths *)

(* The same upside down, with the kinds swapped. Of the p falling paths, a drop to the bottom rows
   and run out to column t. The weave w takes the rest, at the top right. *)
Definition add_falling (t a p q : nat) (w : weave) : weave := {|
  left_edge i j :=
    if j <? q then
      if i <? p then Slash else if (p + j <=? i) && (i <? p + a + j) then Empty else Backslash
    else if p + q <=? i then
      if (p + q + a + q <=? i + j) && (j <? t) then Slash else Empty
    else if j <? q + a then
      if i + j <? p + q then Slash else if i <? p then Empty else Backslash
    else left_edge w i (j - (q + a));
  top_edge i j :=
    if j <? q then
      if (p + j <? i) && (i <=? p + a + j) then Backslash else Empty
    else if j <? q + a then
      if (p + q <=? i + j) && (i + j <? p + q + a + q) then Slash else Empty
    else if p + q <? i then Empty
    else top_edge w i (j - (q + a))
|}.

Lemma woven_add_falling a b p q : 0 < a -> 0 < b -> woven a b p q -> woven a (b + q) (p + a) q.
Proof.
  intros Ha Hb [w T]. exists (add_falling (p + a + q + (b + q)) a (p + a) q w).
  split; intros i j; intros; unfold tiled; cbn [add_falling left_edge top_edge].
  2-11: by_region; now known_marks T.
  assert (Zones : i < p + q + a /\ q + a <= j \/ i < p + q + a /\ S j = q + a
                  \/ p + q + a <= i \/ S j < q + a) by lia.
  destruct Zones as [Inside | [Seam | Outside]].
  - by_region. rewrite Nat.sub_succ_l by lia. apply T; lia.
  - replace (S j - (q + a)) with 0 by lia. rewrite (left_marks _ _ _ _ _ _ T) by lia.
    now by_region.
  - by_region; now known_marks T.
Qed.

(** * Transposing *)

(* The transpose of w, on s x t blocks, with its three triangles refilled by rows. *)
Definition transposed (s t p q : nat) (w : weave) : weave := {|
  left_edge i j :=
    if i + j <? p then Slash
    else if (s + j <=? q + i) || (t + i <? q + j) then Backslash
    else top_edge w j i;
  top_edge i j :=
    if (i + j <? p) || (s + j <? q + i) || (t + i <=? q + j) then Empty else left_edge w j i
|}.

Lemma woven_transposed a b p q : 0 < a -> 0 < b -> woven b a p q -> woven a b p q.
Proof.
  intros Ha Hb [w T]. exists (transposed (p + q + a) (p + q + b) p q w).
  split; intros i j; intros; unfold tiled; cbn [transposed left_edge top_edge].
  2-11: by_region; now known_marks T.
  (* A tile does not mind on which of two sides a path enters or leaves. *)
  by_region; try reflexivity;
    generalize (all_tiled _ _ _ _ _ T j i ltac:(lia) ltac:(lia)); unfold tiled; known_marks T;
    now destruct (left_edge w j i), (top_edge w j i), (left_edge w j (S i)), (top_edge w (S j) i).
Qed.

(** * The induction *)

(* Like Euclid's algorithm, each round takes a from p or q, or b from q, and keeps p q - a b. *)
Theorem all_woven a b p q : 0 < a -> 0 < b -> a * b <= p * q -> woven a b p q.
Proof.
  remember (p + q) as paths eqn:Paths. revert a b p q Paths.
  induction paths as [paths IH] using lt_wf_ind. intros a b p q -> Ha Hb Area.
  assert (Rising : forall a b, 0 < a <= q -> 0 < b -> a * b <= p * q -> woven a b p q).
  { clear - IH. intros a b Ha Hb Area. destruct (le_lt_dec b p); [now apply woven_hooks |].
    replace b with (b - p + p) by lia. replace q with (q - a + a) by lia.
    apply woven_add_rising, (IH (p + (q - a))); nia. }
  destruct (le_lt_dec a q); [now apply Rising |].
  destruct (le_lt_dec b q); [apply woven_transposed, Rising; lia |].
  assert (a <= p) by nia.
  replace b with (b - q + q) by lia. replace p with (p - a + a) by lia.
  apply woven_add_falling, (IH (p - a + q)); nia.
Qed.
