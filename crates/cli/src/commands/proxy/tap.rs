//! Judges, saves and tells of what passes through the proxy.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::header::{ACCEPT, CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use countersign::protocol::Limit;
use countersign::safe_prose;
use countersign_conformance::{Finding, HttpRequest, Monitor, Report, Watch};
use countersign_io::address;
use countersign_io::credential::may_be_named;
use url::Url;

use super::ProxyOptions;
use crate::archive::{Archive, Entry};
use crate::coding::Decoder;
use crate::credentials::Credentials;

pub(super) struct Session {
    /// Its URL without credentials.
    pub(super) agent: String,
    options: Arc<ProxyOptions>,
    credentials: Credentials,
    monitor: Monitor,
    archive: Option<Arc<Archive>>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    begun: u64,
    ended: BTreeMap<u64, Report>,
    /// The rules whose findings now take one line, since one was shown in full.
    explained: HashSet<&'static str>,
    is_stopped: bool,
}

/// One exchange. Dropping it before its [`end`](Self::end) means that the agent was cut short.
pub(super) struct Tap {
    session: Arc<Session>,
    number: u64,
    /// It is absent only while it changes.
    decoder: Option<Decoder<Readers>>,
    is_readable: bool,
    has_ended: bool,
}

/// Those who get the reply uncompressed.
struct Readers {
    watch: Watch,
    entry: Option<Entry>,
}

impl Session {
    pub(super) fn new(
        options: Arc<ProxyOptions>,
        url: &Url,
        credentials: Credentials,
        archive: Option<Arc<Archive>>,
    ) -> Self {
        let mut agent = url.to_string();
        address::strip_credentials(&mut agent);
        let monitor = Monitor::new(options.limit.limits());
        Self { agent, options, credentials, monitor, archive, progress: Mutex::default() }
    }

    /// For any request, since the reply to a later one may repeat its credentials.
    pub(super) fn note_request(&self, headers: &HeaderMap) {
        // The standard headers that are long, such as `Accept`, hold nothing secret.
        let is_private = |name: &str| name.starts_with("x-") || may_be_named(name);
        for (name, value) in headers.iter().filter(|(name, _)| is_private(name.as_str())) {
            let value = String::from_utf8_lossy(value.as_bytes());
            self.credentials.note_request_header(name.as_str(), &value);
        }
    }

    pub(super) fn note_reply(&self, headers: &HeaderMap) {
        for (name, value) in headers {
            let value = String::from_utf8_lossy(value.as_bytes());
            self.credentials.note_reply_header(name.as_str(), &value);
        }
    }

    pub(super) fn tap(self: &Arc<Self>, headers: &HeaderMap, body: &[u8]) -> Tap {
        let number = {
            let mut progress = self.progress();
            progress.begun += 1;
            progress.begun
        };
        let body = self.decoded(headers, body).unwrap_or_else(|| body.to_vec());
        let entry = self.archive.as_ref().map(|it| it.begin(&file(number), &body));
        let request =
            HttpRequest::new(header(headers, CONTENT_TYPE), header(headers, ACCEPT), body);
        let readers = Readers { watch: self.monitor.watch(number, &request), entry };
        let (session, decoder) = (self.clone(), Some(Decoder::Plain(readers)));
        let mut tap = Tap { session, number, decoder, is_readable: true, has_ended: false };
        tap.tell();
        tap
    }

    pub(super) fn stop(&self) {
        self.progress().is_stopped = true;
    }

    pub(super) fn conclude(&self) -> ExitCode {
        let (options, ended) = (&self.options.report, std::mem::take(&mut self.progress().ended));
        if ended.is_empty() {
            return options.conclude(Err("no request came, so nothing was judged".into()));
        }
        self.archive.iter().for_each(|archive| archive.finish());
        let mut report = Report::of_cases(&self.agent);
        for (number, mut exchange) in ended {
            if let Some(archive) = self.archive.as_ref().filter(|_| options.is_html()) {
                exchange.attach(archive.exchange(&file(number), &case(number)));
            }
            report.add_case(&case(number), exchange);
        }
        // A later exchange may have shown that an earlier one had a credential.
        report.redact(|text| self.credentials.hide(text));
        let status = options.conclude(Ok(report));
        self.archive.as_ref().map_or(status, |archive| archive.conclude(status))
    }

    /// The body of a compressed request, if it can be read within the limit.
    fn decoded(&self, headers: &HeaderMap, body: &[u8]) -> Option<Vec<u8>> {
        let coding = header(headers, CONTENT_ENCODING)?;
        let mut room = vec![0; self.options.limit.limits().get(Limit::Body)];
        let mut decoder = Decoder::new(Some(&coding), io::Cursor::new(&mut room[..])).ok()?;
        decoder.push(body).ok()?;
        let written = decoder.out();
        Some(written.get_ref()[..written.position() as usize].to_vec())
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tap {
    pub(super) fn head(&mut self, status: StatusCode, headers: &HeaderMap) {
        let (coding, content_type) =
            (header(headers, CONTENT_ENCODING), header(headers, CONTENT_TYPE));
        let Some(Decoder::Plain(mut readers)) = self.decoder.take() else {
            unreachable!("a reply has one head")
        };
        readers.entry.iter_mut().for_each(|it| it.head(status.as_u16(), content_type.as_deref()));
        readers.watch.head(status.as_u16(), content_type);
        let decoder = Decoder::new(coding.as_deref(), readers);
        let is_known = decoder.is_ok();
        self.decoder = Some(decoder.unwrap_or_else(Decoder::Plain));
        if !is_known {
            let coding = coding.unwrap_or_default();
            self.abandon(&format!("it is compressed as {coding:?}, and not gzip, deflate or br"));
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        if self.is_readable {
            if let Err(error) = self.decoder().push(bytes) {
                self.abandon(&format!("it is not compressed as its headers say: {error}"));
            }
            self.tell();
        }
    }

    pub(super) fn abandon(&mut self, why: &str) {
        self.is_readable = false;
        self.watch().abandon(why);
    }

    /// The agent has closed its stream, or broken it off.
    pub(super) fn end(mut self) {
        // A proxy that is stopping breaks its own connections, which is not the agent's fault.
        let is_stopped = self.session.progress().is_stopped;
        self.has_ended = !is_stopped;
    }

    fn tell(&mut self) {
        let Some(mut news) = self.watch().news() else { return };
        news.redact(|text| self.session.credentials.hide(text));
        self.session.options.report.adjust(&mut news);
        for finding in &news.findings {
            if self.session.progress().explained.insert(finding.rule) {
                let shown = finding.render(console::colors_enabled_stderr());
                let _ = writeln!(io::stderr(), "{shown}\n");
            } else {
                let Finding { level, rule, source, message, .. } = finding;
                say(&format!("{level}[{rule}]: {message} ({source})"));
            }
        }
    }

    fn decoder(&mut self) -> &mut Decoder<Readers> {
        self.decoder.as_mut().expect("`head` puts a decoder back")
    }

    fn watch(&mut self) -> &mut Watch {
        &mut self.decoder().out().watch
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        if !self.has_ended && !self.watch().is_answered() {
            let is_stopped = self.session.progress().is_stopped;
            let who = if is_stopped { "the proxy was stopped" } else { "the client hung up" };
            self.abandon(&format!("{who} before the run ended"));
        }
        let mut report = self.watch().finish();
        self.tell();
        // This writes the rest of the reply, which must come before anyone hears that it ended.
        self.decoder = None;
        report.redact(|text| self.session.credentials.hide(text));

        let mut shown = Report::of_cases("");
        shown.add_case("", report.clone());
        self.session.options.report.adjust(&mut shown);
        let Report { errors, warnings, events, .. } = shown;
        let (name, outcome) = (case(self.number), shown.cases[0].outcome);
        let why = shown.cases[0].detail.as_ref().map(|why| format!("; {why}")).unwrap_or_default();
        self.session.progress().ended.insert(self.number, report);
        say(&format!(
            "{name}: {outcome} (events: {events}, errors: {errors}, warnings: {warnings}){why}"
        ));
    }
}

impl Write for Readers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.push(bytes);
        self.entry.iter_mut().for_each(|entry| entry.push(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// All of a header's values, as one.
pub(super) fn header(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    let values = headers.get_all(name).into_iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
    Some(Vec::from_iter(values).join(", ")).filter(|joined| !joined.is_empty())
}

/// Traffic goes on even if nobody reads this.
pub(super) fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", safe_prose(line));
}

fn case(number: u64) -> String {
    format!("exchange {number}")
}

fn file(number: u64) -> String {
    format!("{number:04}")
}
