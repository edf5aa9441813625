//! The figures that a run can be recorded for.

use rosenblatt_text::Lang;
use serde::{Deserialize, Serialize};

/// What a figure shows.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// The samples, and the boundary after each update.
    #[default]
    Boundary,
    /// A plane for each sample, the solution cone and the path of the weights.
    WeightSpace,
    /// The weights, the criterion and the errors against the update number.
    History,
    /// The updates made in each pass.
    Passes,
}

impl rosenblatt::VariantNames for Kind {
    const VARIANTS: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 4] = [Kind::Boundary, Kind::WeightSpace, Kind::History, Kind::Passes];

    /// The figure's heading.
    pub fn title(self, lang: Lang) -> &'static str {
        match self {
            Kind::Boundary => lang.pick("Sample space", "样本空间"),
            Kind::WeightSpace => lang.pick("Weight space", "权空间"),
            Kind::History => lang.pick("History", "训练过程"),
            Kind::Passes => lang.pick("Updates per pass", "每轮修正次数"),
        }
    }
}
