//! Whether the options make sense together.

use super::{Keep, Method, Options};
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
            _ => Ok(()),
        }
    }
}
