//! The headings that name a column of classes.

use crate::vocabulary::key;

/// Headings that mean the label.
#[rustfmt::skip]
const SURE_NAMES: [&str; 15] = [
    "class", "classes", "label", "labels", "target", "classlabel",
    "类", "类别", "分类", "标签", "类标", "类标签", "类别标签", "标记", "目标",
];
/// Headings that mean it if the values can be classes.
const LIKELY_NAMES: [&str; 9] =
    ["y", "species", "variety", "diagnosis", "outcome", "survived", "种类", "品种", "好瓜"];

pub(crate) fn is_sure_name(heading: &str) -> bool {
    is_among(&SURE_NAMES, heading)
}

pub(crate) fn is_label_name(heading: &str) -> bool {
    is_sure_name(heading) || is_among(&LIKELY_NAMES, heading)
}

fn is_among(names: &[&str], heading: &str) -> bool {
    names.contains(&key(heading).replace(['_', '-'], "").as_str())
}
