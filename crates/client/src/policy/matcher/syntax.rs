//! The parts of a glob, so that it can be rewritten before it is compiled.

/// The most globs that one glob's braces may stand for.
const MOST_ALTERNATIVES: usize = 1024;
/// And the most bytes that those may have together.
const MOST_BYTES: usize = 1 << 20;

/// Splits it into characters, but keeps each escape, class and run of stars whole.
pub(super) fn pieces(mut glob: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match glob.chars().next()? {
            '\\' => glob.chars().take(2).map(char::len_utf8).sum(),
            '*' => glob.len() - glob.trim_start_matches('*').len(),
            '[' => class_length(glob),
            other => other.len_utf8(),
        };
        let piece;
        (piece, glob) = glob.split_at(length);
        Some(piece)
    })
}

/// The globs without braces that it stands for.
pub(super) fn alternatives(glob: &str) -> Result<Vec<String>, String> {
    // For each brace that is open: what came before it, and its branches so far.
    let mut open: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    let mut current = vec![String::new()];
    let bytes = |globs: &[String]| globs.iter().map(String::len).sum::<usize>();
    for piece in pieces(glob) {
        match (piece, open.last_mut()) {
            ("{", _) => open.push((std::mem::replace(&mut current, vec![String::new()]), vec![])),
            (",", Some((_, branches))) => {
                branches.append(&mut current);
                current.push(String::new());
                check_size(branches.len(), bytes(branches))?;
            }
            ("}", Some((before, branches))) => {
                branches.append(&mut current);
                let size = bytes(before) * branches.len() + bytes(branches) * before.len();
                check_size(before.len() * branches.len(), size)?;
                for start in before {
                    current.extend(branches.iter().map(|branch| format!("{start}{branch}")));
                }
                open.pop();
            }
            _ => {
                current.iter_mut().for_each(|glob| glob.push_str(piece));
                check_size(current.len(), bytes(&current))?;
            }
        }
    }
    Ok(current)
}

/// One glob that fits whatever any of these fits. They have no braces.
pub(super) fn any_of(globs: &[String]) -> String {
    let branch = |glob| pieces(glob).map(|it| if it == "," { r"\," } else { it }).collect();
    format!("{{{}}}", Vec::<String>::from_iter(globs.iter().map(|glob| branch(glob))).join(","))
}

fn check_size(count: usize, bytes: usize) -> Result<(), String> {
    if count > MOST_ALTERNATIVES || bytes > MOST_BYTES {
        return Err("the glob stands for too many others; split it into several rules".into());
    }
    Ok(())
}

/// A class's first member may be `]`, and `[:digit:]` is one member.
fn class_length(glob: &str) -> usize {
    let first = if glob[1..].starts_with(['!', '^']) { 2 } else { 1 };
    let mut rest = &glob[first..];
    while let Some(next) = rest.chars().next() {
        if next == ']' && rest.len() < glob.len() - first {
            return glob.len() - rest.len() + 1;
        }
        let name = rest.strip_prefix("[:").map(|it| it.trim_start_matches(char::is_lowercase));
        rest = name.and_then(|after| after.strip_prefix(":]")).unwrap_or(&rest[next.len_utf8()..]);
    }
    glob.len()
}
