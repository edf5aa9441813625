//! The ready sets of samples, each with what it shows and the settings that show it.

use itertools::Itertools;
use rosenblatt_input::ReadOptions;
use rosenblatt_runner::{Result, Words};
use rosenblatt_text::refuse;

use crate::table::Table;
use crate::upload::read_points;

pub struct Set {
    pub name: &'static str,
    /// The label of its button in Chinese.
    pub chinese: &'static str,
    /// One class a line. `None` for a set that the command has too.
    points: Option<&'static str>,
    pub lesson: Words,
    /// Settings to try on it, one at a time.
    pub tries: &'static [(&'static str, &'static str)],
}

pub const SETS: [Set; 8] = [
    Set {
        name: "square",
        chinese: "square",
        points: None,
        lesson: ["Small enough to check by hand.", "样本很少，可以手算核对。"],
        tries: &[],
    },
    Set {
        name: "fruit",
        chinese: "fruit",
        points: None,
        lesson: [
            "Far from the origin the bias has a long way to go, and the perceptron is slow.",
            "样本远离原点，偏置要改变很多，感知器收敛很慢。",
        ],
        tries: &[("standardize", "true"), ("method", "ho-kashyap")],
    },
    Set {
        name: "xor",
        chinese: "xor",
        points: None,
        lesson: ["No line separates these; a curve does.", "直线分不开这些样本，曲线可以。"],
        tries: &[("degree", "2"), ("kernel", "hermite")],
    },
    Set {
        name: "blobs",
        chinese: "两团",
        points: Some(include_str!("../sets/blobs.txt")),
        lesson: [
            "Many lines separate these. The perceptron stops at the first; other methods choose one.",
            "能分开它们的直线有很多。感知器找到一条就停止，其他算法则有所选择。",
        ],
        tries: &[("method", "fisher"), ("method", "soft-margin")],
    },
    Set {
        name: "overlap",
        chinese: "重叠",
        points: Some(include_str!("../sets/overlap.txt")),
        lesson: [
            "Every line makes errors, so the perceptron never settles. Other answers beat its last line.",
            "任何直线都有错分，感知器不会收敛。有比它最后一条直线更好的答案。",
        ],
        tries: &[("keep", "last"), ("keep", "best"), ("method", "soft-margin")],
    },
    Set {
        name: "rings",
        chinese: "圆环",
        points: Some(include_str!("../sets/rings.txt")),
        lesson: [
            "One class surrounds the other. Squared terms or a kernel bend the boundary round it.",
            "一类包围着另一类。二次项或核函数能让分界线弯曲。",
        ],
        tries: &[("degree", "2"), ("kernel", "gauss")],
    },
    Set {
        name: "outlier",
        chinese: "离群点",
        points: Some(include_str!("../sets/outlier.txt")),
        lesson: [
            "One far sample pulls least squares into errors. Ho–Kashyap and the perceptron make none.",
            "一个离群点使最小平方误差法出现错分；Ho–Kashyap 算法和感知器则没有错分。",
        ],
        tries: &[("method", "mse"), ("method", "ho-kashyap")],
    },
    Set {
        name: "three",
        chinese: "三类",
        points: Some(include_str!("../sets/three.txt")),
        lesson: [
            "No line parts the middle class from the rest, but one score a class tells all three apart.",
            "没有直线能把中间一类与其余各类分开；每类一个判别函数则能分开三类。",
        ],
        tries: &[("multiclass", "top")],
    },
];

impl Set {
    pub fn named(name: &str) -> Result<&'static Self> {
        let known = SETS.iter().map(|set| set.name).join(", ");
        match SETS.iter().find(|set| set.name == name) {
            Some(set) => Ok(set),
            None => refuse!(
                "there is no built-in set `{name}`; choose one of {known}",
                "没有名为 `{name}` 的内置数据；请选择 {known}"
            ),
        }
    }

    pub fn table(&self) -> Result<Table> {
        let options = ReadOptions::default();
        Table::of(&match self.points {
            Some(points) => read_points(points, &options)?,
            None => rosenblatt_input::read(self.name, &options)?,
        })
    }
}
