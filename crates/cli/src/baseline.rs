//! The file of known failures, for any report.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use countersign::BoxError;
use countersign_conformance::{Baseline, Report};
use countersign_io::text;

pub(crate) struct BaselineFile<'a> {
    path: &'a Path,
    baseline: Baseline,
    update: bool,
}

impl<'a> BaselineFile<'a> {
    pub(crate) fn read(path: &'a Path, update: bool) -> Result<Self, BoxError> {
        let read = || match fs::read(path) {
            Ok(bytes) => Baseline::from_json(&text::decode_settings(&bytes)?),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            Err(_) if update => Ok(Baseline::default()),
            Err(_) => Err("there is no such file; add --update-baseline to write it".into()),
        };
        let baseline = read()
            .map_err(|error| format!("cannot read the baseline {}: {error}", path.display()))?;
        Ok(Self { path, baseline, update })
    }

    pub(crate) fn apply(
        mut self,
        report: &mut Report,
        is_left_out: &dyn Fn(&str) -> bool,
    ) -> Result<(), BoxError> {
        if self.update {
            self.baseline.update(report, is_left_out);
            fs::write(self.path, self.baseline.to_json())
                .map_err(|error| format!("cannot write {}: {error}", self.path.display()))?;
        }
        self.baseline.apply(report, is_left_out);
        Ok(())
    }
}
