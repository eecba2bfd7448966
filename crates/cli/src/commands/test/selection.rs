//! Which cases to run.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use countersign::BoxError;
use countersign_conformance::Scenario;
use countersign_io::text;

const OFFICIAL: &str = "official";

#[derive(Args)]
pub(super) struct Selection {
    /// Also run AG-UI's conformance fixtures in this folder, as the suite `official`
    #[arg(long, value_name = "DIR")]
    fixtures: Option<PathBuf>,
    /// Run only these suites or cases. The suites are sse, protobuf, stream, requests, approvals
    /// and official
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
}

pub(super) struct Cases {
    pub(super) chosen: Vec<Scenario>,
    /// Those of the fixtures.
    pub(super) files: Vec<PathBuf>,
    others: Vec<Scenario>,
    has_fixtures: bool,
}

impl Selection {
    pub(super) fn read(&self) -> Result<Cases, BoxError> {
        let mut all = Scenario::built_in();
        let files = self.fixtures.as_deref().map(list).transpose()?.unwrap_or_default();
        all.extend(fixtures(&files)?);
        let has_fixtures = self.fixtures.is_some();
        let is_known = |name: &&String| all.iter().any(|case| is_in(case.name(), name));
        if let Some(name) = self.only.iter().find(|name| !is_known(name)) {
            let advice = match is_in(name, OFFICIAL) && !has_fixtures {
                true => "give the folder of the fixtures with --fixtures",
                false => "`countersign test --list` lists them",
            };
            return Err(format!("there is no suite or case {name:?}; {advice}").into());
        }
        let (chosen, others) = all.into_iter().partition(|case| {
            self.only.is_empty() || self.only.iter().any(|name| is_in(case.name(), name))
        });
        Ok(Cases { chosen, files, others, has_fixtures })
    }
}

impl Cases {
    /// Whether this case exists, as far as we can tell, and is not run.
    pub(super) fn is_left_out(&self, case: &str) -> bool {
        self.others.iter().any(|other| other.name() == case)
            || !self.has_fixtures && is_in(case, OFFICIAL)
    }
}

fn is_in(case: &str, suite_or_case: &str) -> bool {
    case == suite_or_case || case.split_once('/').is_some_and(|(suite, _)| suite == suite_or_case)
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, BoxError> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| format!("cannot read the folder {}: {error}", folder.display()))?;
    paths.retain(|path: &PathBuf| path.extension() == Some(OsStr::new("json")));
    paths.sort();
    if paths.is_empty() {
        let folder = folder.display();
        return Err(format!("{folder} has no .json file; give the folder of the streams").into());
    }
    Ok(paths)
}

fn fixtures(paths: &[PathBuf]) -> Result<Vec<Scenario>, BoxError> {
    let read = |path: &Path| -> Result<_, BoxError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Scenario::from_fixture(&name, &text::decode_settings(&fs::read(path)?)?)
    };
    let explain = |path: &Path, error| format!("{} is no fixture: {error}", path.display()).into();
    paths.iter().map(|path| read(path).map_err(|error| explain(path, error))).collect()
}
