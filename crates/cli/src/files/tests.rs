use std::fs;

use tempfile::TempDir;

use super::*;

/// A working folder, beside a file that it must not reach.
fn folder() -> (TempDir, Folder) {
    let outer = TempDir::new().unwrap();
    let inner = outer.path().join("work");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("secret"), "secret").unwrap();
    let folder = Folder::open(&inner, [&inner.join("store")]).unwrap();
    (outer, folder)
}

fn assert_refused(outer: &TempDir, folder: &Folder, path: &str, problem: &str) {
    let errors = [
        folder.read(path).err(),
        folder.write(path, "x").err(),
        folder.delete(path).err(),
        folder.vet(path, true).err(),
    ];
    for error in errors {
        let error = error.unwrap_or_else(|| panic!("{path} was reached")).to_string();
        assert!(error.contains(problem), "{path}: {error}");
    }
    assert_eq!(fs::read_to_string(outer.path().join("secret")).unwrap(), "secret");
}

#[test]
fn files_are_written_listed_read_and_deleted() {
    let (_outer, folder) = folder();
    assert_eq!(folder.list("").unwrap(), "The folder is empty.");
    folder.write("./notes/a.txt", "\u{feff}one\r\n").unwrap();
    folder.write("b.txt", "old").unwrap();
    folder.write("b.txt", "").unwrap();
    assert_eq!(
        (folder.list(".").unwrap(), folder.list("notes/").unwrap()),
        ("b.txt\nnotes/".into(), "a.txt".into())
    );
    assert_eq!(
        (folder.read("notes/a.txt").unwrap(), folder.read("b.txt").unwrap()),
        ("\u{feff}one\r\n".into(), "".into())
    );
    folder.delete("b.txt").unwrap();
    assert_eq!(folder.read("b.txt").unwrap_err().to_string(), r#""b.txt" does not exist"#);
}

#[test]
fn no_path_leads_outside_or_into_the_programs_own_files() {
    let (outer, folder) = folder();
    for path in ["../secret", "a/../../secret", outer.path().join("secret").to_str().unwrap()] {
        assert_refused(&outer, &folder, path, "outside the working folder");
    }
    for path in ["store", "./store/history", "STORE/history"] {
        assert_refused(&outer, &folder, path, "belongs to Countersign");
    }
    for path in ["", ".", "new/", "new/."] {
        assert_refused(&outer, &folder, path, "names a folder");
    }
    assert!(folder.list("..").is_err());
    assert_eq!(folder.list("").unwrap(), "The folder is empty.");
}

#[test]
fn names_that_windows_reads_specially_are_refused_there() {
    let (outer, folder) = folder();
    for name in ["store.", "store ", "a::$DATA", "NUL", "nul.txt", "con .tar.gz", "COM1", "lpt²"] {
        assert!(folder::is_special_on_windows(name.as_ref()), "{name}");
        if cfg!(windows) {
            assert_refused(&outer, &folder, &format!("notes/{name}"), "Windows");
        } else {
            folder.write(name, "x").unwrap();
        }
    }
    for name in [".profile", "a.nul", "null", "com", "COM10", "a b", "a~1"] {
        assert!(!folder::is_special_on_windows(name.as_ref()), "{name}");
    }
}

#[test]
fn only_text_of_a_bounded_size_is_read() {
    let (_outer, folder) = folder();
    let read = |bytes: &[u8]| {
        fs::write(folder.path().join("f"), bytes).unwrap();
        folder.read("f").map_err(|error| error.to_string())
    };
    assert_eq!(read(b"\xff\xfeh\0\xe9\0").unwrap(), "\u{feff}hé");
    assert!(read(b"\x89PNG").unwrap_err().contains("not text"));
    assert!(read(&vec![b'x'; (1 << 20) + 1]).unwrap_err().contains("limit"));
}

#[cfg(unix)]
#[test]
fn links_are_never_followed() {
    let (outer, folder) = folder();
    folder.write("real", "x").unwrap();
    for (link, target) in
        [("out", "../secret"), ("up", ".."), ("in", "real"), ("dangling", "../new")]
    {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for path in ["out", "up/secret", "in", "dangling"] {
        assert_refused(&outer, &folder, path, "symbolic link");
    }
    assert!(folder.list("up").is_err());

    // A link stands in for the second names that other file systems give.
    fs::create_dir(folder.path().join("store")).unwrap();
    std::os::unix::fs::symlink("store", folder.path().join("STORE~1")).unwrap();
    assert_refused(&outer, &folder, "STORE~1/history", "belongs to Countersign");

    fs::hard_link(outer.path().join("secret"), folder.path().join("hard")).unwrap();
    folder.write("hard", "changed").unwrap();
    assert_eq!(fs::read_to_string(outer.path().join("secret")).unwrap(), "secret");
}

#[cfg(unix)]
#[test]
fn overwriting_respects_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let (_outer, folder) = folder();
    let file = folder.path().join("f");
    folder.write("f", "one").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o6700)).unwrap();
    folder.write("f", "two").unwrap();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o7777, 0o700);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o400)).unwrap();
    assert!(folder.write("f", "three").unwrap_err().to_string().contains("read-only"));
}

#[tokio::test]
async fn reading_asks_only_when_the_file_would_leave_the_machine() {
    use countersign::protocol::{RunAgentInput, RunWriter};
    let (_outer, folder) = folder();
    let folder = Arc::new(folder);
    let agent = |input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        for tool in ["list_files", "read_file", "delete_file"] {
            run.call(tool, tool, &serde_json::json!({"path": "a"})).unwrap();
        }
        run.call("outside", "delete_file", &serde_json::json!({"path": "../secret"})).unwrap();
        futures::stream::iter(run.finish())
    };
    for (is_local, asked) in
        [(true, vec!["delete_file"]), (false, vec!["list_files", "read_file", "delete_file"])]
    {
        let chat = countersign::ChatClient::builder(agent)
            .tools(tools(&folder, (!is_local).then_some("https://agent.example")))
            .build()
            .unwrap();
        let turn = chat.send("go").await.unwrap();
        assert_eq!(
            Vec::from_iter(turn.interrupts().iter().filter_map(|asked| asked.tool())),
            asked
        );
    }
}
