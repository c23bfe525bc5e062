//! The columns of the layers of facets, temperament, tags and orders.

use super::{Column, Columns, Kind, Role, WORD};

/// Six for each trait, in the traits' order: the name in the NEO PI-R, and in the IPIP-NEO.
pub(crate) const FACETS: [[&str; 2]; 30] = [
    ["fantasy", "imagination"],
    ["aesthetics", "artistic_interests"],
    ["feelings", "emotionality"],
    ["actions", "adventurousness"],
    ["ideas", "intellect"],
    ["values", "liberalism"],
    ["competence", "self_efficacy"],
    ["order", "orderliness"],
    ["dutifulness", "dutifulness"],
    ["achievement_striving", "achievement_striving"],
    ["self_discipline", "self_discipline"],
    ["deliberation", "cautiousness"],
    ["warmth", "friendliness"],
    ["gregariousness", "gregariousness"],
    ["assertiveness", "assertiveness"],
    ["activity", "activity_level"],
    ["excitement_seeking", "excitement_seeking"],
    ["positive_emotions", "cheerfulness"],
    ["trust", "trust"],
    ["straightforwardness", "morality"],
    ["altruism", "altruism"],
    ["compliance", "cooperation"],
    ["modesty", "modesty"],
    ["tender_mindedness", "sympathy"],
    ["anxiety", "anxiety"],
    ["angry_hostility", "anger"],
    ["depression", "depression"],
    ["self_consciousness", "self_consciousness"],
    ["impulsiveness", "immoderation"],
    ["vulnerability", "vulnerability"],
];
/// How far a stimulus moves an attitude to its source, and the facets themselves.
pub(crate) const RATES: [&str; 2] = ["personal", "general"];

pub(crate) const TEMPERAMENT: [&str; 6] =
    ["novelty_seeking", "harm_avoidance", "reward_dependence", "persistence", "self_directedness", "cooperativeness"];

// Blocks. `facets.wgsl` says what is in them.
pub(crate) const FACET_BLOCK: &str = "facets";
pub(crate) const TO_ACTORS: &str = "to_actors";
pub(crate) const TO_TIES: &str = "to_ties";

/// The action that it has been told to take plus one, with NEW_ORDER until it has tried; and the point to go to, or 0.
pub(crate) const ORDER: &str = "order";
pub(crate) const POINTER: &str = "pointer";

const DECIDING: [(&str, Kind); 5] = [
    // The decision whose region it is in, plus one; and 1 while it has enemies.
    ("deciding", Kind::Whole { bits: 5 }),
    ("in_combat", Kind::Whole { bits: 1 }),
    // What it last said, as `Remark` reads it, and when; and when it last said why it fled, or 0.
    ("remark", WORD),
    ("remarked_at", WORD),
    ("excused_at", WORD),
];

impl Columns {
    /// Two to a word, and then the two rates.
    pub fn declare_facets(&mut self) {
        self.declare_block(FACET_BLOCK, (FACETS.len() + RATES.len()) / 2);
        let names = FACETS.map(|facet| format!("facet.{}", facet[0])).into_iter();
        for (n, name) in names.chain(RATES.map(|rate| format!("elasticity.{rate}"))).enumerate() {
            let (word, shift) = (self.block(FACET_BLOCK).start + n / 2, n as u32 % 2 * 16);
            self.columns.push(Column {
                word,
                shift,
                ..Column::new(&name, format!("facet_{n}"), Kind::Share, Role::Facets)
            });
        }
    }

    /// The column of the nth facet, or past those of a rate.
    pub fn facet(&self, n: usize) -> usize {
        self.index_of("facet_0") + n
    }

    pub fn declare_temperament(&mut self) {
        for name in TEMPERAMENT {
            self.push(name, name.to_owned(), Kind::Real { min: 0.0, max: 1.0 }, Role::Temperament);
        }
        self.declare_records(&DECIDING);
    }

    /// A word of truths, which formulas call `PREFIX.NAME`. Their columns follow the word's.
    pub fn declare_bits(&mut self, field: &str, prefix: &str, role: Role, names: &[&str]) {
        let of = self.declare_own(field, u32::BITS);
        for (shift, name) in (0..).zip(names) {
            let (name, kind) = (format!("{prefix}.{name}"), Kind::Bit { of });
            self.columns.push(Column { name, kind, shift, role, ..self.columns[of].clone() });
        }
    }

    pub fn declare_orders(&mut self) {
        self.declare_records(&[(ORDER, Kind::Whole { bits: 10 }), (POINTER, WORD)]);
    }
}
