//! Judges both sides of traffic that only passes by.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use countersign::protocol::recording::Head;
use countersign::protocol::{Conversation, Event, Format, Limit, Limits, RunAgentInput};

use crate::exchange::{continues, conversation_of};
use crate::script::expectation::Expectation;
use crate::script::requests::Requests;
use crate::{Check, Checker, HttpRequest, Place, Report};

/// A thread that has been quiet for longer is judged as a new one.
const MOST_THREADS: usize = 64;
/// How much memory a reply's messages, and its state, may add to what the request held.
const MOST_KEPT: usize = 4 << 20;

/// Judges the requests of real clients and the replies of a real agent, in bounded memory.
///
/// ```
/// use countersign_conformance::{HttpRequest, Monitor};
///
/// let sse = Some("text/event-stream".to_owned());
/// let body = br#"{"threadId": "t", "runId": "r", "messages": []}"#.to_vec();
/// let request = HttpRequest::new(Some("application/json".into()), sse.clone(), body);
/// let mut watch = Monitor::default().watch(1, &request);
/// assert_eq!(watch.news().unwrap().findings[0].rule, "request-version");
/// watch.head(200, sse);
/// watch.push(b"data: {\"type\": \"RUN_ERROR\", \"message\": \"No key\"}\n\n");
/// assert_eq!(watch.finish().errors, 1);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Monitor {
    limits: Limits,
    /// The latest comes last.
    threads: Arc<Mutex<VecDeque<Thread>>>,
}

#[derive(Debug)]
struct Thread {
    latest: Arc<RunAgentInput>,
    requests: Requests,
    owed: Owed,
}

/// What the reply to a thread's latest request obliges the next one to hold.
#[derive(Debug)]
enum Owed {
    /// It is faulty or has not ended well, so clients may differ in what they keep.
    Nothing,
    Known(Expectation),
    TooLong,
}

/// One request and its reply, as a [`Monitor`] sees them.
#[derive(Debug)]
pub struct Watch {
    monitor: Monitor,
    checker: Checker,
    /// Absent if the request cannot be read.
    input: Option<Arc<RunAgentInput>>,
    /// The thread as the client should hold it, for as long as that fits `room`.
    held: Option<Conversation>,
    room: Limits,
    admits_protobuf: bool,
    /// How many findings have been news.
    told: usize,
    checks: Vec<Check>,
    is_abandoned: bool,
}

impl Monitor {
    /// A monitor with these limits, of which those on a frame and on findings apply.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// Judges a request. Its findings and those of its reply name it by `number`.
    pub fn watch(&self, number: u64, request: &HttpRequest) -> Watch {
        let mut checker = Checker::new(&format!("reply {number}")).limits(self.limits.clone());
        let (mut found, mut checks) = (Vec::new(), Vec::new());
        let input = checker.judge.expect_json(&request.body).ok().map(Arc::new);

        let mut threads = self.threads();
        let is_its =
            |it: &Thread| input.as_ref().is_some_and(|ours| ours.thread_id == it.latest.thread_id);
        let thread = threads.iter().position(is_its).and_then(|at| threads.remove(at));
        let (mut requests, mut expected) = (Requests::default(), None);
        if let Some((thread, input)) = thread.zip(input.as_ref()) {
            requests = thread.requests;
            match thread.owed {
                _ if !continues(&thread.latest, input) => {}
                Owed::Nothing => {}
                Owed::Known(owed) => expected = Some(owed),
                Owed::TooLong => {
                    let why = "the reply before it was too long to compare it with";
                    checks.push(Check::not_exercised("the request", why));
                }
            }
        }
        if let Some(input) = &input {
            requests.follow(expected, input);
        }
        requests.check(request, &mut found);
        if let Some(input) = &input {
            threads.push_back(Thread { latest: input.clone(), requests, owed: Owed::Nothing });
            if threads.len() > MOST_THREADS {
                threads.pop_front();
            }
        }
        drop(threads);

        for breach in &found {
            let text = if breach.pointer.is_some() { &request.body[..] } else { &[] };
            let show = |place: Place| (place.showing(text, breach.pointer.as_deref()), None);
            checker.judge.findings.add(
                &format!("request {number}"),
                breach,
                Place::default(),
                show,
            );
        }
        checker.judge.kept = Some(Vec::new());
        let most = MOST_KEPT + 4 * request.body.len();
        let accepted = request.accept.as_deref().unwrap_or("*/*");
        Watch {
            monitor: self.clone(),
            checker,
            held: input.as_deref().map(conversation_of),
            input,
            room: Limits::new().with(Limit::History, most).with(Limit::State, most),
            admits_protobuf: [Format::Protobuf.media_type(), "*/*", "application/*"]
                .iter()
                .any(|range| accepted.contains(range)),
            told: 0,
            checks,
            is_abandoned: false,
        }
    }

    fn threads(&self) -> MutexGuard<'_, VecDeque<Thread>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watch {
    /// Takes the status and `Content-Type` of the reply.
    pub fn head(&mut self, status: u16, content_type: Option<String>) {
        self.checker.follow(Head::new(status, content_type), self.admits_protobuf);
    }

    /// Takes the next bytes of the reply, uncompressed. Give them before the client gets them, so
    /// that its next request finds them judged.
    pub fn push(&mut self, bytes: &[u8]) {
        if !self.is_abandoned {
            let pushed = self.checker.push(bytes);
            self.follow();
            pushed.unwrap_or_else(|error| self.abandon(&error.to_string()));
        }
    }

    /// Whether the requested run has ended, so that the agent owes nothing more.
    pub fn is_answered(&self) -> bool {
        self.checker.judge.is_answered()
    }

    /// Leaves the rest of the reply unjudged, for a reason that is no fault of the stream's.
    pub fn abandon(&mut self, why: &str) {
        if !std::mem::replace(&mut self.is_abandoned, true) {
            self.checks.push(Check::not_exercised("the reply", why));
        }
    }

    /// The findings since the last call, if there are any.
    pub fn news(&mut self) -> Option<Report> {
        let news = self.checker.judge.findings.after(self.told)?;
        let news = Report::new("news", 0, news, Vec::new());
        self.told += news.findings.len();
        Some(news)
    }

    /// Ends the reply, and reports on both sides. What that finds is still news afterwards.
    pub fn finish(&mut self) -> Report {
        if !self.is_abandoned {
            let ended = self.checker.end();
            self.follow();
            ended.unwrap_or_else(|error| self.abandon(&error.to_string()));
        }
        let judge = &self.checker.judge;
        Report::new("the exchange", judge.events(), judge.findings.clone(), self.checks.clone())
    }

    fn follow(&mut self) {
        let judge = &mut self.checker.judge;
        for event in judge.kept.iter_mut().flat_map(|kept| kept.drain(..)) {
            let Some(input) = &self.input else { continue };
            self.held.take_if(|held| held.admit(&event, &self.room).is_err());
            let owed = match (event, &self.held) {
                (Event::RunFinished(_), _) if judge.is_violated => Owed::Nothing,
                (Event::RunFinished(finished), Some(held)) => {
                    Owed::Known(Expectation::of(held, finished.outcome, input))
                }
                (Event::RunFinished(_), None) => Owed::TooLong,
                (Event::RunStarted(_) | Event::RunError(_), _) => Owed::Nothing,
                _ => continue,
            };
            let mut threads = self.monitor.threads();
            if let Some(thread) = threads.iter_mut().find(|it| Arc::ptr_eq(&it.latest, input)) {
                thread.owed = owed;
            }
        }
    }
}
