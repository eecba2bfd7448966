//! Other people's software, asked for its verdict on a batch of inputs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::skip::skip;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(name)
}

/// Something under `tests/`, or nothing if the test is to be skipped.
pub(crate) fn installed(name: &str) -> Option<PathBuf> {
    if !path(name).exists() {
        skip("AG-UI peers", "run tests/peers/install, and `npm ci` in tests/differential");
        return None;
    }
    Some(path(name))
}

pub(crate) fn node(task: &str, inputs: &[Value]) -> Option<Vec<Value>> {
    installed("differential/node_modules")?;
    Some(ask(Path::new("node"), "differential/reference.js", task, inputs))
}

pub(crate) fn python(task: &str, inputs: &[Value]) -> Option<Vec<Value>> {
    Some(ask(
        &installed("peers/python/.venv/bin/python")?,
        "peers/python/reference.py",
        task,
        inputs,
    ))
}

fn ask(program: &Path, script: &str, task: &str, inputs: &[Value]) -> Vec<Value> {
    let mut command = Command::new(program);
    let mut peer = command
        .arg(path(script))
        .arg(task)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    peer.stdin.take().unwrap().write_all(&serde_json::to_vec(inputs).unwrap()).unwrap();
    let output = peer.wait_with_output().unwrap();
    assert!(output.status.success());
    let results: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(results.len(), inputs.len());
    results
}
