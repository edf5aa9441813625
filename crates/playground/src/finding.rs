//! The verdict, its proof and how the run ended, worded so that none repeats another.

use rosenblatt::{Outcome, Witness};
use rosenblatt_report::{Narrator, refuted_question};
use rosenblatt_runner::record::Recording;
use rosenblatt_runner::{Check, method_name};
use rosenblatt_text::phrase::{UPDATES, capitalized, counted};
use rosenblatt_text::{Lang, say};
use serde::Serialize;

use crate::experiment::Ran;

#[derive(Serialize)]
pub struct Finding {
    /// None if there is no verdict.
    separable: Option<bool>,
    verdict: String,
    proof: Option<String>,
    ending: String,
}

/// The first class that cannot be separated, with the proof.
pub fn witness(check: &Check) -> Option<(usize, &Witness)> {
    (0..check.verdicts.len()).find_map(|class| Some((class, check.witness(class)?)))
}

impl Finding {
    /// With no check, as under a kernel, nothing is known but what the run itself found.
    pub fn new(Ran { data, recording }: &Ran, check: Option<&Check>, lang: Lang) -> Self {
        let narrator = Narrator::of(data, lang);
        let ending = ending(recording, &narrator, lang);
        if let Some(check) = check {
            let proof =
                witness(check).map(|(class, it)| narrator.explain(it, class, check.question));
            let verdict = narrator.verdict(&check.verdicts, check.question);
            return Self { separable: Some(check.is_separable()), verdict, proof, ending };
        }
        let Recording { run, options, .. } = recording;
        let separable = match run.outcome {
            Outcome::Separated => Some(true),
            Outcome::NotSeparable => Some(false),
            _ => None,
        };
        let verdict = match separable {
            Some(true) => ["The data is separable under this kernel.", "数据在这个核函数下可分。"],
            Some(false) => {
                ["The data is not separable under this kernel.", "数据在这个核函数下不可分。"]
            }
            None if run.outcome == Outcome::Stopped => ["No verdict yet.", "尚无结论。"],
            None => [
                "This run gives no verdict under this kernel.",
                "本次训练未能判定数据在这个核函数下是否可分。",
            ],
        };
        let proof = run.parts.iter().enumerate().find_map(|(class, part)| {
            let witness = part.witness.as_ref()?;
            Some(narrator.explain(witness, class, refuted_question(witness, options)?))
        });
        Self { separable, verdict: lang.of(verdict).into(), proof, ending }
    }
}

fn ending(Recording { run, options, .. }: &Recording, narrator: &Narrator, lang: Lang) -> String {
    let who = capitalized(&method_name(options, lang));
    let updates = counted(run.counts.updates, UPDATES, lang);
    match run.outcome {
        Outcome::Stopped => {
            say!(lang, "{who} is still at work, after {updates}…", "{who}仍在训练，已有 {updates}…")
        }
        // The usual sentence begins with the verdict.
        Outcome::NotSeparable => {
            say!(lang, "{who} was stopped after {updates}.", "{who}在 {updates}后停止。")
        }
        _ => narrator.outcome(run, options),
    }
}
