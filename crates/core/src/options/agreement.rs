//! Whether the options make sense together.

use super::{Keep, Method, Multiclass, Options, Rule};
use crate::{Error, Result, wording};

impl Options {
    pub(super) fn require_agreement(&self) -> Result<()> {
        let plain = Self::of(self.method);
        let given = [
            ("kernel", self.kernel.is_some()),
            ("rule", self.rule != plain.rule),
            ("init", !self.init.is_empty() || self.random_init),
            ("step", self.step != plain.step),
            ("decay", self.decay.is_some()),
            ("order", self.order != plain.order),
            ("restart", self.restart),
            ("ties", self.ties != plain.ties),
            ("margin", self.margin != plain.margin),
            ("bias", !self.bias),
            ("max_updates", self.max_updates.is_some()),
            ("max_passes", self.max_passes.is_some()),
            ("all_passes", self.all_passes),
            ("tol", self.tol.is_some()),
            ("n_iter_no_change", self.n_iter_no_change != plain.n_iter_no_change),
            ("early_stopping", self.early_stopping),
            ("validation_fraction", self.validation_fraction != plain.validation_fraction),
            ("penalty", self.penalty.is_some()),
            ("alpha", self.alpha != plain.alpha),
            ("l1_ratio", self.l1_ratio != plain.l1_ratio),
            ("targets", self.targets != plain.targets),
            ("multiclass", self.multiclass != plain.multiclass),
            ("keep", self.keep.is_some_and(|keep| keep != Keep::Last)),
            ("standardize", self.standardize),
            ("degree", self.degree != plain.degree),
            ("gamma", self.gamma.is_some()),
        ];
        if let Some(&(option, _)) =
            given.iter().find(|&&(field, is_given)| is_given && !self.takes(field))
        {
            let method = self.method;
            let user = match self.kernel {
                Some(kernel) if method == Method::Perceptron => {
                    wording!("the {kernel} kernel", "核函数 {kernel}")
                }
                _ => wording!("the method {method}", "算法 {method}"),
            };
            return Err(Error::NotTaken { option, user });
        }
        let one_step = self.kernel.is_some() || self.method == Method::HoKashyap;
        let from_zero = !self.random_init && self.init.iter().all(|&weight| weight == 0.0);
        let refuse = |option, value, legal| Err(Error::BadOption { option, value, legal });
        match self.method {
            _ if one_step && self.step.len() > 1 => refuse(
                "step",
                wording!("a list", "一组数"),
                wording!("one number for this method", "是一个数，因为此算法只用一个步长"),
            ),
            _ if self.step.is_empty() && self.method != Method::Lms => refuse(
                "step",
                wording!("left open", "自动选取"),
                wording!(
                    "a positive number, as only lms chooses its own",
                    "是正数，因为只有 LMS 算法能自动选取步长"
                ),
            ),
            _ if self.targets.is_empty() => refuse(
                "targets",
                wording!("empty", "空"),
                wording!("one positive number, or one a row", "是一个正数，或每个样本各一个"),
            ),
            _ if self.all_passes && self.max_passes.is_none() => Err(Error::bad_switch(
                "all_passes",
                wording!("given together with a limit on passes", "同时给出轮数上限"),
            )),
            Method::Relaxation if self.margin == 0.0 && from_zero => Err(Error::bad_option(
                "margin",
                0,
                wording!(
                    "above 0 from a start of zero, where every a·y is 0 already",
                    "大于 0，因为初始权向量为零向量时每个 a·y 都已经是 0"
                ),
            )),
            _ => self.require_room_for_penalty_and_stopping(),
        }
    }

    /// All three go by whole passes of the single-sample rule. A loss and a penalty also belong to one
    /// line with one step, and a penalty changes every weight at every visit.
    fn require_room_for_penalty_and_stopping(&self) -> Result<()> {
        let option = match self.stopping_tol() {
            _ if self.penalty.is_some() => "penalty",
            Some(_) if self.early_stopping => "early_stopping",
            Some(_) => "tol",
            None => return Ok(()),
        };
        let user = match self.penalty {
            _ if self.rule == Rule::Batch => wording!("the batch rule", "全样本修正法"),
            _ if self.restart => {
                wording!("a run that restarts after each update", "每次修正后从头检查的训练")
            }
            _ if self.all_passes && self.stopping_tol().is_some() => {
                let (option, user) =
                    ("all_passes", wording!("a run with a stopping rule", "设有停止准则的训练"));
                return Err(Error::NotTaken { option, user });
            }
            None if self.early_stopping => return Ok(()),
            _ if self.multiclass != Multiclass::Rest => {
                wording!("a rule with one score a class", "每类一个得分的多类方法")
            }
            _ if self.step.len() > 1 => {
                wording!("a run with a step for each weight", "每个权值各有步长的训练")
            }
            None => return Ok(()),
            _ if self.keep == Some(Keep::Average) => {
                wording!("a run that keeps the mean weights", "返回平均权向量的训练")
            }
            _ if self.decay.is_some() => wording!("a run with a decaying step", "步长衰减的训练"),
            _ if self.standardize => wording!("standardized features", "标准化的特征"),
            _ => return Ok(()),
        };
        Err(Error::NotTaken { option, user })
    }
}
