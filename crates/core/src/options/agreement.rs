//! Whether the options make sense together.

use super::{Keep, Method, Options};
use crate::{Error, Result};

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
            let user = match self.kernel {
                Some(kernel) if self.method == Method::Perceptron => format!("the {kernel} kernel"),
                _ => format!("the method {}", self.method),
            };
            return Err(Error::NotTaken { option, user });
        }
        let one_step = self.kernel.is_some() || self.method == Method::HoKashyap;
        let from_zero = !self.random_init && self.init.iter().all(|&weight| weight == 0.0);
        let refuse = |option, value: &str, legal| Err(Error::bad_option(option, value, legal));
        match self.method {
            _ if one_step && self.step.len() > 1 => {
                refuse("step", "a list", "one number for this method")
            }
            _ if self.step.is_empty() && self.method != Method::Lms => {
                refuse("step", "left open", "a positive number, as only lms chooses its own")
            }
            _ if self.targets.is_empty() => {
                refuse("targets", "empty", "one positive number, or one a row")
            }
            _ if self.all_passes && self.max_passes.is_none() => {
                refuse("all_passes", "on", "given together with a limit on passes")
            }
            Method::Relaxation if self.margin == 0.0 && from_zero => {
                refuse("margin", "0", "above 0 from a start of zero, where every a·y is 0 already")
            }
            _ => Ok(()),
        }
    }
}
