//! The data sets of the lab study.

/// The names that stand for built-in data.
pub const BUILT_IN: [&str; 3] = ["square", "fruit", "xor"];

const TABLES: [&str; 3] = [
    "x1,x2,class\n0,0,1\n0,1,1\n1,0,2\n1,1,2\n",
    "x1,x2,class\n90,150,1\n90,160,1\n80,150,1\n60,140,1\n60,105,2\n50,80,2\n50,90,2\n80,125,2\n",
    "x1,x2,class\n0,0,1\n1,1,1\n1,0,2\n0,1,2\n",
];

/// A built-in set as the text of a file, so that every option applies to it.
pub(crate) fn text(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().position(|&known| known == name).map(|at| TABLES[at])
}
