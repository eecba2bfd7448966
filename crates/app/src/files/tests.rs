mod edits;
mod gated;

use std::fs;

use tempfile::TempDir;

use super::edit::Edit;
use super::*;

/// A working folder, beside a file that it must not reach.
fn folder() -> (TempDir, Folder) {
    let outer = TempDir::new().unwrap();
    let inner = outer.path().join("work");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("secret"), "secret").unwrap();
    let folder = Folder::open(&inner, [&*inner.join("store")]).unwrap();
    (outer, folder)
}

fn assert_refused(outer: &TempDir, folder: &Folder, path: &str, problem: &str) {
    let errors = [
        folder.read(path).err(),
        folder.write(path, "x", None).err(),
        folder.delete(path, None).err(),
        folder.check_path(path, true).err(),
        folder.edit(path, Edit::Append("x"), None).err(),
        folder.transfer(Transfer::Move, path, "moved", None).err(),
        folder.transfer(Transfer::Copy, path, "moved", None).err(),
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
    folder.write("./notes/a.txt", "\u{feff}one\r\n", None).unwrap();
    folder.write("b.txt", "old", None).unwrap();
    folder.write("b.txt", "", None).unwrap();
    assert_eq!(
        (folder.list(".").unwrap(), folder.list("notes/").unwrap()),
        ("b.txt\nnotes/".into(), "a.txt".into())
    );
    assert_eq!(
        (folder.read("notes/a.txt").unwrap(), folder.read("b.txt").unwrap()),
        ("one\r\n".into(), "".into())
    );
    folder.delete("b.txt", None).unwrap();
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
            folder.write(name, "x", None).unwrap();
        }
    }
    for name in [".profile", "a.nul", "null", "com", "COM10", "a b", "a~1"] {
        assert!(!folder::is_special_on_windows(name.as_ref()), "{name}");
    }
}

#[test]
fn only_text_images_and_pdfs_of_a_bounded_size_are_read() {
    let (_outer, folder) = folder();
    let read = |bytes: &[u8]| {
        fs::write(folder.path().join("f"), bytes).unwrap();
        folder.read("f").map_err(|error| error.to_string())
    };
    assert_eq!(read(b"\xff\xfeh\0\xe9\0").unwrap(), "hé".into());
    assert_eq!(read(b"\x89PNG").unwrap().described(), "[Image: f, image/png, 4 bytes]");
    let pdf = b"%PDF-".repeat(1 << 20);
    assert_eq!(read(&pdf).unwrap().parts()[0].bytes().as_ref(), Some(&pdf));
    assert!(read(&[&pdf[..], b"x"].concat()).unwrap_err().contains("limit of 5 MiB"));
    assert!(read(b"\x89ZIP").unwrap_err().contains("not text"));
    assert!(read(&vec![b'x'; (1 << 20) + 1]).unwrap_err().contains("limit"));
}

#[cfg(unix)]
#[test]
fn links_are_never_followed() {
    let (outer, folder) = folder();
    folder.write("real", "x", None).unwrap();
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
    folder.write("hard", "changed", None).unwrap();
    assert_eq!(fs::read_to_string(outer.path().join("secret")).unwrap(), "secret");
}

#[cfg(unix)]
#[test]
fn overwriting_respects_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let (_outer, folder) = folder();
    let file = folder.path().join("f");
    folder.write("f", "one", None).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o6700)).unwrap();
    folder.write("f", "two", None).unwrap();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o7777, 0o700);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o400)).unwrap();
    assert!(folder.write("f", "three", None).unwrap_err().to_string().contains("read-only"));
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

fn lines(preview: &Preview) -> Vec<&str> {
    preview.lines().iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn a_diff_shows_changes_to_line_endings_too() {
    let (_outer, folder) = folder();
    folder.write("f", "same\ntwo\r\nend\n", None).unwrap();
    let preview = folder.preview_write("f", "same\ntwo\nend").unwrap();
    let expected = [
        "This replaces an existing file:",
        "@@ -1,3 +1,3 @@",
        "same",
        "two\r",
        "end",
        "two",
        "end",
        "(no line break at the end)",
    ];
    assert_eq!(lines(&preview), expected);
}

#[test]
fn overwriting_keeps_the_encoding_and_one_byte_order_mark() {
    let (_outer, folder) = folder();
    let file = folder.path().join("f");
    for (old, new) in [
        (&b"\xff\xfea\0"[..], &b"\xff\xfe\xe9\0"[..]),
        (b"\xfe\xff\0a", b"\xfe\xff\0\xe9"),
        (b"\xef\xbb\xbfa", b"\xef\xbb\xbf\xc3\xa9"),
    ] {
        for content in ["é", "\u{feff}é"] {
            fs::write(&file, old).unwrap();
            assert!(
                lines(&folder.preview_write("f", content).unwrap())[0].starts_with("It stays in")
            );
            folder.write("f", content, None).unwrap();
            assert_eq!(fs::read(&file).unwrap(), new);
        }
    }
    fs::write(&file, b"caf\xe9").unwrap();
    assert_eq!(
        lines(&folder.preview_write("f", "x").unwrap()),
        [
            "This replaces a file of 4 bytes, not shown as it is not text in UTF-8 or UTF-16. The new one is UTF-8."
        ]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn overwriting_keeps_the_owner_and_the_extended_attributes() {
    use std::os::unix::fs::{MetadataExt, chown};
    let (_outer, folder) = folder();
    let file = folder.path().join("f");
    folder.write("f", "one", None).unwrap();
    if chown(&file, Some(1234), Some(5678)).is_err() {
        eprintln!("skipped: another owner, which only root can give");
    }
    if xattr::set(&file, "user.label", b"blue").is_err() {
        eprintln!("skipped: extended attributes, which this file system lacks");
    }
    let facts = || {
        let found = fs::metadata(&file).unwrap();
        (found.uid(), found.gid(), found.mode(), xattr::get(&file, "user.label").ok())
    };
    let before = facts();
    assert_eq!(folder.write("f", "two", None).unwrap(), [""; 0]);
    assert_eq!((facts(), folder.read("f").unwrap()), (before, "two".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn what_a_replacement_cannot_keep_is_on_the_card_and_in_the_result() {
    use std::os::unix::fs::PermissionsExt;
    let (_outer, folder) = folder();
    let file = folder.path().join("f");
    folder.write("f", "one", None).unwrap();
    let plain = folder.preview_write("f", "two").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o4700)).unwrap();
    fs::hard_link(&file, folder.path().join("g")).unwrap();
    let losses = [
        "It loses its set-user-ID or set-group-ID bit.",
        "Its other names (hard links) keep the old contents.",
    ];
    let preview = folder.preview_write("f", "two").unwrap();
    assert_eq!(lines(&preview)[..2], losses);
    assert!(!preview.agrees_with(&plain));
    assert_eq!(folder.write("f", "two", Some(&preview)).unwrap(), losses);
}

#[test]
fn a_file_that_changes_after_the_last_preview_is_left_alone() {
    let (_outer, folder) = folder();
    let (write, delete) =
        (folder.preview_write("f", "x").unwrap(), folder.preview_delete("f").unwrap());
    fs::write(folder.path().join("f"), "mine").unwrap();
    let errors =
        [folder.write("f", "x", Some(&write)).err(), folder.delete("f", Some(&delete)).err()];
    for error in errors {
        assert!(error.unwrap().to_string().contains("was changed by something else"));
    }
    assert_eq!((folder.list("").unwrap(), folder.read("f").unwrap()), ("f".into(), "mine".into()));
}

#[test]
fn a_path_is_hidden_if_any_of_its_names_is() {
    let (_outer, folder) = folder();
    for path in [".env", "./.env", "app/.env", ".ssh", ".ssh/", "a/.git/config"] {
        assert!(folder.is_hidden(path), "{path}");
    }
    for path in ["", ".", "./a", "a.env", "a/./b"] {
        assert!(!folder.is_hidden(path), "{path}");
    }
}

#[test]
fn a_path_has_a_limit() {
    let (outer, folder) = folder();
    assert_refused(&outer, &folder, &["a"; 200_000].join("/"), "limit of 4096 bytes");
    assert!(folder.check_path(&["a"; 1500].join("/"), true).is_ok());
}
