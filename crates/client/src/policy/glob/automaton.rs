//! Runs the regular expressions that `globset` writes, in one pass over the text's bytes.

/// Each step but the last leads on to the one after it, unless it says otherwise.
#[derive(Debug, Clone)]
pub(super) struct Automaton(Vec<Step>);

#[derive(Debug, Clone)]
enum Step {
    /// Takes one of these bytes.
    One(Bytes),
    /// Takes any number of them.
    Many(Bytes),
    /// Also goes on that many steps ahead.
    Fork(usize),
    /// Only goes on that many steps ahead.
    Skip(usize),
    End,
}

#[derive(Debug, Clone, Copy)]
struct Bytes([u32; 8]);

impl Automaton {
    /// Gives `None` for any syntax that it does not know.
    pub(super) fn new(expression: &str) -> Option<Self> {
        let expression = expression.strip_prefix("(?-u)")?;
        let folded = expression.strip_prefix("(?i)");
        let rest = folded.unwrap_or(expression).strip_prefix('^')?.as_bytes();
        let mut parser = Parser { rest, any_case: folded.is_some() };
        let mut steps = parser.sequence()?;
        steps.push(Step::End);
        (parser.rest == b"$").then_some(Self(steps))
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        // For each step, the last round in which it was reached.
        let mut reached = vec![usize::MAX; self.0.len()];
        let mut bytes = text.bytes();
        let (mut pending, mut next) = (vec![0], Vec::new());
        for round in 0.. {
            let byte = bytes.next();
            let takes = |set: &Bytes| byte.is_some_and(|byte| set.has(byte));
            while let Some(at) = pending.pop() {
                if std::mem::replace(&mut reached[at], round) == round {
                    continue;
                }
                match &self.0[at] {
                    Step::One(set) if takes(set) => next.push(at + 1),
                    Step::Many(set) => {
                        pending.push(at + 1);
                        if takes(set) {
                            next.push(at);
                        }
                    }
                    Step::Fork(ahead) => pending.extend([at + 1, at + ahead]),
                    Step::Skip(ahead) => pending.push(at + ahead),
                    Step::End if byte.is_none() => return true,
                    Step::One(_) | Step::End => {}
                }
            }
            if next.is_empty() {
                break;
            }
            std::mem::swap(&mut pending, &mut next);
        }
        false
    }
}

struct Parser<'a> {
    rest: &'a [u8],
    any_case: bool,
}

impl Parser<'_> {
    fn sequence(&mut self) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        while !b"|)$".contains(self.rest.first()?) {
            if self.eat("(?:") {
                steps.append(&mut self.alternatives()?);
                continue;
            }
            let set = self.set()?;
            if self.eat("?") {
                steps.extend([Step::Fork(2), Step::One(set)]);
            } else {
                steps.push(if self.eat("*") { Step::Many(set) } else { Step::One(set) });
            }
        }
        Some(steps)
    }

    fn alternatives(&mut self) -> Option<Vec<Step>> {
        let (mut steps, mut skips) = (Vec::new(), Vec::new());
        let mut branch = self.sequence()?;
        while self.eat("|") {
            steps.push(Step::Fork(branch.len() + 2));
            steps.append(&mut branch);
            skips.push(steps.len());
            steps.push(Step::End);
            branch = self.sequence()?;
        }
        steps.append(&mut branch);
        for at in skips {
            steps[at] = Step::Skip(steps.len() - at);
        }
        self.eat(")").then_some(steps)
    }

    fn set(&mut self) -> Option<Bytes> {
        let mut set = Bytes([0; 8]);
        if self.eat(".") {
            return Some(set.others());
        }
        if self.eat(r"[^\s\S]") {
            return Some(set);
        }
        if !self.eat("[") {
            set.add(self.byte()?, self.any_case);
            return Some(set);
        }
        let is_negated = self.eat("^");
        while !self.eat("]") {
            let first = self.byte()?;
            let last =
                if self.eat("-") { self.byte().filter(|last| *last >= first)? } else { first };
            (first..=last).for_each(|byte| set.add(byte, self.any_case));
        }
        Some(if is_negated { set.others() } else { set })
    }

    fn byte(&mut self) -> Option<u8> {
        let (byte, rest) = match *self.rest {
            [b'\\', b'x', high, low, ref rest @ ..] => {
                let digit = |digit: u8| char::from(digit).to_digit(16);
                (u8::try_from(digit(high)? * 16 + digit(low)?).ok()?, rest)
            }
            [b'\\', byte, ref rest @ ..] if byte.is_ascii_punctuation() => (byte, rest),
            [byte, ref rest @ ..] if !br"\.+*?()|[]{}^$&~-".contains(&byte) => (byte, rest),
            _ => return None,
        };
        self.rest = rest;
        Some(byte)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text.as_bytes()).map(|rest| self.rest = rest).is_some()
    }
}

impl Bytes {
    fn add(&mut self, byte: u8, any_case: bool) {
        let twin = if any_case && byte.is_ascii_alphabetic() { byte ^ b' ' } else { byte };
        for byte in [byte, twin] {
            self.0[usize::from(byte / 32)] |= 1 << (byte % 32);
        }
    }

    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 32)] >> (byte % 32) & 1 == 1
    }

    fn others(self) -> Self {
        Self(self.0.map(|bits| !bits))
    }
}

#[cfg(test)]
mod tests {
    use globset::GlobBuilder;

    use super::Automaton;

    const GLOB_PIECES: &str = "a b A z / / . * * ** **/ /** ? [ ] [a-c] [!a] [^/] [/] [A-z] []a] \
        [a-] [+-9] [é-ü] [&&~~] [[:upper:]] [![:punct:]] [[:cntrl:]] { } , {a,b} {,a} {*,*/**/*} \
        \\ \\* \\\\ - ! ^ $ ( ) | + # & ~ < é 語 \n \t \0";
    const TEXT_PIECES: &str = "a a b c A B z _ / / / . , * - ! ^ $ ( | + # & < ] 5 é ö 語 \n \t \0";

    #[test]
    fn it_matches_exactly_what_globset_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut matches, mut misses) = (0, 0);
        for _ in 0..4000 {
            let pattern = some_of(GLOB_PIECES, &mut random);
            let mut builder = GlobBuilder::new(&pattern);
            builder.case_insensitive(random.bool()).literal_separator(random.bool());
            let Ok(glob) = builder.backslash_escape(true).build() else { continue };
            let automaton = Automaton::new(glob.regex());
            let compiles = globset::GlobSet::new([&glob]).is_ok();
            assert_eq!(automaton.is_some(), compiles, "{pattern:?}");
            let Some(automaton) = automaton else { continue };
            let matcher = glob.compile_matcher();
            for round in 0..30 {
                let filler = some_of(TEXT_PIECES, &mut random);
                let near = pattern.replace('*', &filler).replace(['{', '}', '[', ']', '\\'], "");
                let text = if round % 2 == 0 { filler } else { near };
                let expected = matcher.is_match(&text);
                assert_eq!(automaton.is_match(&text), expected, "{pattern:?} on {text:?}");
                *(if expected { &mut matches } else { &mut misses }) += 1;
            }
        }
        assert!(matches > 10_000 && misses > 10_000, "{matches} and {misses}");
    }

    #[test]
    fn syntax_that_globset_does_not_write_is_refused() {
        for expression in ["a+", r"\d", "(a)", "(?:a)*", "a{2}", "a*?", "a?*", "[a", "(?:a", "a|b"]
        {
            assert!(Automaton::new(&format!("(?-u)^{expression}$")).is_none(), "{expression}");
        }
        assert!(Automaton::new("^a$").is_none());
    }

    #[test]
    fn many_stars_do_not_make_it_try_the_text_again() {
        let glob = GlobBuilder::new(&"*a".repeat(50)).build().unwrap();
        assert!(!Automaton::new(glob.regex()).unwrap().is_match(&("a".repeat(2000) + "b")));
    }

    fn some_of(pieces: &str, random: &mut fastrand::Rng) -> String {
        let pieces = Vec::from_iter(pieces.split(' '));
        (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }
}
