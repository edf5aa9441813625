//! What `train`, `sweep` and `plot` have in common: data, and options for one run or many.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use rosenblatt::{Model, Options, Ties};
use rosenblatt_input::SavedModel;
use rosenblatt_runner::{Data, DataRequest, Grid, Setting};

use crate::console;
use crate::flags::{DATA_HELP, Flags};

#[derive(Args)]
pub struct Training {
    #[arg(help = DATA_HELP)]
    data: PathBuf,
    /// Continue from the weights of a saved model
    #[arg(long, value_name = "MODEL", conflicts_with = "init", help_heading = "Rule")]
    from: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

impl Training {
    /// The data, and the options of each run.
    pub fn many(&self) -> Result<(Data, Vec<Options>)> {
        self.load(|grid, base| Ok(grid.combinations(base)?))
    }

    /// The options of the only run, and the data as it sees it.
    pub fn one(&self) -> Result<(Data, Options)> {
        let (data, mut runs) = self.load(|grid, base| Ok(vec![only_run(grid, base)?]))?;
        let options = runs.remove(0);
        Ok((data.split(options.seed)?.unwrap_or(data), options))
    }

    /// Refuses to write a result over the data.
    pub fn protect(&self, output: &Path) -> Result<()> {
        let Ok(output_file) = output.canonicalize() else { return Ok(()) };
        let request = self.request()?;
        let inputs = [Some(&request.path), request.test.as_ref()].into_iter().flatten();
        let clash =
            inputs.filter_map(|input| input.canonicalize().ok()).any(|input| input == output_file);
        ensure!(!clash, "-o {} would overwrite the data; choose another name", output.display());
        Ok(())
    }

    fn request(&self) -> Result<DataRequest> {
        Ok(self.flags.request(&self.data)?)
    }

    /// Every flag is checked before the data, which may be large, is read.
    fn load(
        &self,
        runs: impl Fn(&Grid, &Options) -> Result<Vec<Options>>,
    ) -> Result<(Data, Vec<Options>)> {
        let (grid, request) = (self.flags.grid()?, self.request()?);
        let saved = self.from.as_ref().map(SavedModel::load).transpose()?;
        let base = saved.as_ref().map(|saved| continuing(&saved.model)).unwrap_or_default();
        let runs = runs(&grid, &base)?;
        for setting in grid.settings() {
            let fixed = saved.is_some() && setting.commands.contains(&"check");
            if fixed && runs.iter().any(|options| setting.text(options) != setting.text(&base)) {
                bail!("--{setting} differs from the model that --from continues; leave it out");
            }
            if !runs.iter().any(setting.applies) {
                let needs = setting.needs(&runs[0]);
                console::notes([format!("--{setting} has no effect without {needs}")]);
            }
        }
        Ok((request.load(saved.as_ref().map(|saved| &saved.schema))?, runs))
    }
}

pub fn only_run(grid: &Grid, base: &Options) -> Result<Options> {
    let mut runs = grid.combinations(base)?;
    if let [setting, ..] = Setting::varying(&runs)[..] {
        bail!("--{setting} has several values; give one, or compare them with 'rosenblatt sweep'");
    }
    Ok(runs.swap_remove(0))
}

fn continuing(model: &Model) -> Options {
    Options {
        init: model.weights().concat(),
        bias: model.bias(),
        degree: model.degree(),
        ties: if model.ties_positive() { Ties::Positive } else { Ties::default() },
        ..Options::default()
    }
}
