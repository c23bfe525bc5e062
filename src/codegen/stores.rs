//! How effects write to an agent's partner, its spot and the world.
//!
//! A leaf of a compiled function stores nothing itself. It queues each store, as an address and a value, in a local
//! variable. After the tree, one loop for each kind of store drains its queue. So the function's code has one store of
//! each kind, however many variables its effects change.

use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Store {
    AddToWorld,
    SetWorld,
    SetSpot,
    /// The address is 32 times the word, plus the bit.
    PartnerBit,
    PartnerWord,
    PartnerGoal,
    PartnerGroup,
    PartnerOrder,
    // `layers/spot_memory/ledgers` and `layers/things/pool` give the addresses of these, and need them in this order.
    SetOpinion,
    SetThing,
    PickUp,
    Drop,
    SetDropped,
}

impl Store {
    /// The WGSL that stores `bits` at the address `at`.
    fn statement(self) -> &'static str {
        match self {
            Self::AddToWorld => "add_to_world(me.copy, at, bitcast<f32>(bits));",
            Self::SetWorld => "set_world(me.copy, at, bitcast<f32>(bits));",
            Self::SetSpot => "set_spot(me.copy, it.id, at, bitcast<f32>(bits));",
            Self::PartnerBit => {
                "set_mind_word(it.index, at / 32u, insertBits(mind_word(it.index, at / 32u), bits, at % 32u, 1u));"
            }
            Self::PartnerWord => "set_mind_word(it.index, at, bits);",
            Self::PartnerGoal => "set_assigned(it.index, load_mind(it.index).assigned | (1u << at));",
            Self::PartnerGroup => "set_group(it.index, at);",
            Self::PartnerOrder => "set_order(it.index, NEW_ORDER | (at + 1u));",
            Self::SetOpinion => "set_opinion(me.index, it.id, at, bitcast<f32>(bits));",
            Self::SetThing => "set_piece_value(me.copy, it.id, at, bitcast<f32>(bits));",
            Self::PickUp => "pick_up_piece(me.copy, it.id, at);",
            Self::Drop => "if bits != 0u { drop_piece(me, at); }",
            Self::SetDropped => "set_dropped_value(me, at, bitcast<f32>(bits));",
        }
    }

    /// The name of the variable that is entry `n` of this kind's queue.
    fn entry(self, n: usize) -> String {
        format!("{self:?}_{n}")
    }
}

/// The queues of one compiled function.
#[derive(Default)]
pub(super) struct Stores {
    /// How many stores of each kind the present leaf has queued.
    queued: BTreeMap<Store, usize>,
    /// Each queue's length, which is the most that any leaf needs.
    lengths: BTreeMap<Store, usize>,
}

impl Stores {
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// Gives the statement that queues a store. `bits` is an expression of type `u32`.
    pub fn queue(&mut self, store: Store, at: usize, bits: &str) -> String {
        let queued = self.queued.entry(store).or_default();
        let entry = store.entry(*queued);
        *queued += 1;
        let length = self.lengths.entry(store).or_default();
        *length = (*length).max(*queued);
        format!("{entry} = vec2u({at}u, {bits});")
    }

    pub fn end_leaf(&mut self) {
        self.queued.clear();
    }

    /// The WGSL that comes before the tree. A queue is not an array, since a GPU would keep that in scratch memory.
    pub fn declarations(&self) -> String {
        let entries = self.lengths.iter().flat_map(|(store, &count)| (0..count).map(|n| store.entry(n)));
        entries.map(|entry| format!("var {entry} = vec2u(NONE);\n")).collect()
    }

    /// The WGSL that comes after the tree. Each pass of a loop shifts an empty entry in, so the loop ends.
    pub fn loops(&self) -> String {
        let draining = |(&store, &count): (&Store, &usize)| {
            let (first, last, statement) = (store.entry(0), store.entry(count - 1), store.statement());
            let shifts =
                String::from_iter((1..count).map(|n| format!("{} = {};\n", store.entry(n - 1), store.entry(n))));
            format!(
                "while {first}.x != NONE {{\nlet at = {first}.x;\nlet bits = {first}.y;\n{statement}\n{shifts}{last} = vec2u(NONE);\n}}\n"
            )
        };
        self.lengths.iter().map(draining).collect()
    }
}
