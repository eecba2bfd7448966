//! `countersign check` on recordings: one, several, or a folder of them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use countersign::BoxError;
use countersign::protocol::Limits;
use countersign_conformance::{CheckError, Checker, Exchange, Report};
use countersign_io::text;
use walkdir::{DirEntry, WalkDir};

use crate::archive::{is_request, request_path};
use crate::check_report::ReportOptions;

const BLOCK: usize = 64 << 10;
/// What the name of a recording in a folder ends in.
const EXTENSIONS: [&str; 7] = ["sse", "http", "ndjson", "jsonl", "json", "pb", "bin"];

pub(super) struct Files {
    pub(super) limits: Limits,
    /// Whether the report will show every event.
    pub(super) keeps_exchanges: bool,
}

impl Files {
    /// A case for each file, and how many of them should have been checked but could not be.
    pub(super) fn check_all(
        &self,
        targets: &[PathBuf],
        options: &ReportOptions,
    ) -> (Report, usize) {
        let mut report =
            Report::of_cases(&Vec::from_iter(targets.iter().map(|it| name(it))).join(" "));
        if targets.len() > 3 {
            report.subject = format!("{} paths", targets.len());
        }
        let (mut seen, mut unchecked) = (HashSet::new(), 0);
        let listed = Vec::from_iter(targets.iter().flat_map(|target| list(target)));
        let replies = listed.iter().filter(|(path, _)| !is_request(path));
        let answered = HashSet::<_>::from_iter(replies.map(|(path, _)| request_path(path)));
        for (path, listing) in listed {
            let name = name(&path);
            let is_own = options.names(&path) && !targets.contains(&path);
            if answered.contains(&path) || is_own || !seen.insert(name.clone()) {
                continue;
            }
            let checked = match listing {
                _ if is_request(&path) => {
                    report.add_unjudged(&name, "it is a request with no reply beside it");
                    continue;
                }
                Listing::Other => {
                    report.add_unjudged(
                        &name,
                        "it is not named like a recording; name it to check it",
                    );
                    continue;
                }
                Listing::Unreadable(error) => Err(error.into()),
                Listing::Recording => self.check(&path, None),
            };
            match checked {
                Ok(file) => report.add_case(&name, file),
                Err(error) => {
                    unchecked += 1;
                    report.add_unjudged(&name, &error.to_string());
                }
            }
        }
        (report, unchecked)
    }

    /// Without an `input`, a request that is saved beside the recording is used.
    pub(super) fn check(&self, path: &Path, input: Option<&Path>) -> Result<Report, BoxError> {
        let beside = Some(request_path(path)).filter(|beside| path != "-" && beside.is_file());
        let input = input.or(beside.as_deref());
        let unreadable = |error: &dyn std::error::Error| {
            format!("cannot read {}: {error}", input.unwrap_or(path).display())
        };
        let read = |path| -> Result<_, BoxError> { Ok(text::decode_settings(&fs::read(path)?)?) };
        let request = input.map(read).transpose().map_err(|error| unreadable(&*error))?;

        let name = name(path);
        let mut checker = Checker::new(&name).limits(self.limits.clone());
        let malformed = request.as_ref().and_then(|body| checker.request(body.as_bytes()).err());
        let mut reply = Vec::new();
        let keep = self.keeps_exchanges.then_some(&mut reply);
        let mut report = match (feed(checker, open(path)?, keep)?, malformed) {
            // That is the right answer to it.
            (Err(CheckError::Refused(400..500, _)), Some(_)) => Report::of_cases(&name),
            (_, Some(violation)) => return Err(unreadable(&violation).into()),
            (checked, None) => checked?,
        };
        if self.keeps_exchanges {
            report.attach(Exchange::new(&name, request.map(String::into_bytes), reply));
        }
        Ok(report)
    }
}

enum Listing {
    Recording,
    Other,
    Unreadable(walkdir::Error),
}

/// The file itself, or the files at any depth of the folder, without those that are hidden.
fn list(target: &Path) -> Vec<(PathBuf, Listing)> {
    if !target.is_dir() {
        return vec![(target.to_owned(), Listing::Recording)];
    }
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(target).min_depth(1).follow_links(true).sort_by_file_name();
    let listed = entries.into_iter().filter_entry(is_visible).filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => {
            let extension = entry.path().extension().unwrap_or_default();
            let is_known = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
            let is_recording = is_known && entry.file_type().is_file();
            Some((
                entry.into_path(),
                if is_recording { Listing::Recording } else { Listing::Other },
            ))
        }
        Err(error) => Some((error.path().unwrap_or(target).to_owned(), Listing::Unreadable(error))),
    });
    listed.collect()
}

/// Every file that a check of these targets may read.
pub(super) fn inputs(targets: &[PathBuf], options: &ReportOptions) -> Vec<PathBuf> {
    let listed = targets.iter().flat_map(|target| list(target));
    let recordings = listed.filter(|(path, listing)| {
        matches!(listing, Listing::Recording) && (targets.contains(path) || !options.owns(path))
    });
    recordings.flat_map(|(path, _)| [request_path(&path), path]).collect()
}

/// The same on every system, so that a baseline is too.
pub(super) fn name(path: &Path) -> String {
    if path == "-" {
        return "stdin".to_owned();
    }
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a baseline's case is none of the targets, and in none of them.
pub(super) fn is_left_out(case: &str, targets: &[PathBuf]) -> bool {
    let is_in = |target: &PathBuf| {
        let target = name(target);
        let target = Path::new(&target);
        Path::new(case).starts_with(target.strip_prefix(".").unwrap_or(target))
    };
    !targets.iter().any(is_in)
}

fn open(path: &Path) -> Result<Box<dyn Read>, BoxError> {
    if path == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    match File::open(path) {
        Ok(file) => Ok(Box::new(file)),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err("there is no such file, and a URL would start with http:// or https://".into())
        }
        Err(error) => Err(error.into()),
    }
}

fn feed(
    mut checker: Checker,
    stream: impl Read,
    mut kept: Option<&mut Vec<u8>>,
) -> io::Result<Result<Report, CheckError>> {
    let mut stream = text::transcoded(stream);
    let mut block = vec![0; BLOCK];
    loop {
        match stream.read(&mut block) {
            Ok(0) => return Ok(checker.finish()),
            Ok(length) => {
                kept.iter_mut().for_each(|kept| kept.extend_from_slice(&block[..length]));
                if let Err(error) = checker.push(&block[..length]) {
                    return Ok(Err(error));
                }
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
