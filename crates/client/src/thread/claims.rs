//! A guess at whether a reply leaves its reader believing that something was changed. A wrong yes
//! only shows a true fact, so it leans to yes.

#[cfg(test)]
mod tests;
mod words;

use words::{
    ACTIONS, ADVERBS, BEING, COMMANDS, DOUBTS, ENGLISH, FILES, NEGATIONS, OTHER_CLAIMS, QUESTIONS,
    SPEAKER, STATES, has,
};

/// How many characters of each end of a text are read. Claims stand at the ends.
const READ: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct Exchange<'a> {
    pub(super) request: &'a str,
    pub(super) reply: &'a str,
    pub(super) has_calls: bool,
}

/// What the person's message is like.
struct Request {
    names_file: bool,
    is_command: bool,
    /// The past forms of the changes that it asks for.
    changes: Vec<&'static str>,
}

pub(super) fn claims_change(Exchange { request, reply, has_calls }: Exchange<'_>) -> bool {
    let (request, reply) = (prose(request), prose(reply));
    let (asked, said) = (words_of(&request), words_of(&reply));
    let request = Request::of(&asked);
    if said.is_empty() {
        return false;
    }
    let is_latin = said.iter().filter(|word| word.is_ascii()).count() * 4 >= said.len() * 3;
    if !(is_latin && seems_english(&said)) {
        // A name or a list shows no language, so a reply in Latin letters may take that of the request.
        let may_be_english = is_latin && seems_english(&asked);
        let is_file_work = || has_calls || request.names_file || said.iter().any(|it| is_file(it));
        if OTHER_CLAIMS.split(' ').any(|claim| reply.contains(claim))
            || !may_be_english && is_file_work()
        {
            return true;
        }
    }
    let mut statements = sentences(&reply).filter(|it| !it.trim_end().ends_with('?')).peekable();
    // Whoever asked for a change takes any answer but a refusal or a question for a yes.
    if statements.peek().is_some()
        && !request.changes.is_empty()
        && (request.names_file || request.is_command || has_calls)
        && !said.iter().any(|word| is_negation(word))
    {
        return true;
    }
    statements.any(|sentence| {
        let mut earlier = 0;
        sentence.split([',', ';', ':', '—']).map(words_of).any(|clause| {
            let opens_sentence = earlier <= 2;
            earlier += clause.len();
            request.is_claimed_by(&clause, opens_sentence, has_calls)
        })
    })
}

impl Request {
    fn of(words: &[&str]) -> Self {
        let is_question = words.first().is_some_and(|first| has(QUESTIONS, first));
        let changes = actions().filter(|(verb, _)| !is_question && words.contains(verb));
        Self {
            names_file: words.iter().any(|word| is_file(word)),
            is_command: words
                .iter()
                .find(|it| **it != "please")
                .is_some_and(|it| has(COMMANDS, it)),
            changes: changes.map(|(_, past)| past).collect(),
        }
    }

    fn is_claimed_by(&self, clause: &[&str], opens_sentence: bool, has_calls: bool) -> bool {
        let asserted = clause.iter().take_while(|word| !is_negation(word) && !has(DOUBTS, word));
        let asserted = Vec::from_iter(asserted.copied());
        let is_wanted = !self.changes.is_empty();
        let is_file_work = has_calls || self.names_file;
        if asserted.contains(&"now")
            && asserted.iter().any(|word| has(STATES, word))
            && (is_wanted || asserted.iter().any(|word| is_file(word)))
        {
            return true;
        }
        asserted.iter().enumerate().any(|(at, word)| {
            let Some((verb, _)) = actions().find(|(_, past)| has(past, word)) else { return false };
            let mut before = asserted[..at].iter().rev().filter(|it| !has(ADVERBS, it)).peekable();
            // "Was built" may be history that a call has read. "Has been built" is news.
            let is_news = has_calls && before.peek() == Some(&&"been");
            let is_passive = before.next_if(|word| has(BEING, word)).is_some();
            match before.next() {
                Some(subject) if has(SPEAKER, subject) => true,
                _ if asserted.contains(&"successfully") => true,
                // "Put it there" is advice.
                None if !is_passive => opens_sentence && verb != *word,
                _ if !is_passive => false,
                None => is_wanted || is_file_work,
                Some(subject) => {
                    is_news
                        || is_file(subject)
                        || is_wanted && is_file_work
                        || self.changes.iter().any(|past| has(past, word))
                }
            }
        })
    }
}

/// Each verb of change, with its past forms.
fn actions() -> impl Iterator<Item = (&'static str, &'static str)> {
    ACTIONS.split(", ").filter_map(|forms| forms.split_once(' '))
}

/// The ends of the text in lower case, without code blocks and quoted lines.
fn prose(text: &str) -> String {
    let head = text.char_indices().nth(READ).map_or(text.len(), |(at, _)| at);
    let tail = text.char_indices().nth_back(READ).map_or(0, |(at, _)| at).max(head);
    let mut is_code = false;
    let mut kept = String::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let (from, to) = (start, start + line.len());
        start = to;
        let is_fence = line.trim_start().starts_with("```");
        is_code ^= is_fence;
        if !is_fence && !is_code && !line.starts_with('>') {
            kept.push_str(&text[from.min(head)..to.min(head)]);
            kept.push_str(&text[from.max(tail)..to.max(tail)]);
        }
    }
    kept.to_lowercase().replace('’', "'")
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split_inclusive(['\n', '!', '?']).flat_map(|part| part.split(". "));
    parts.filter(|sentence| sentence.contains(char::is_alphanumeric))
}

/// A file's name is one word.
fn words_of(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"'._/-".contains(c));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).collect()
}

fn is_file(word: &str) -> bool {
    let is_extension = |it: &str| {
        let letters = it.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        (2..=4).contains(&letters.len()) && letters.starts_with(char::is_alphabetic)
    };
    has(FILES, word) || word.rsplit_once('.').is_some_and(|(_, extension)| is_extension(extension))
}

fn is_negation(word: &str) -> bool {
    word.ends_with("n't") || has(NEGATIONS, word)
}

fn seems_english(words: &[&str]) -> bool {
    let known = |word: &&&str| has(ENGLISH, word) || actions().any(|(verb, _)| verb == **word);
    words.iter().filter(known).count() * 8 >= words.len()
}
