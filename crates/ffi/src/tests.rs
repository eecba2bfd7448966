//! What no binding's own tests can reach, since a binding never misuses the pipe.

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::mpsc;

use crate::{NativeAssistant, NativeCallbacks, NativeError, NativeJob, NativePending};

struct Jobs(mpsc::UnboundedSender<Arc<NativeJob>>);

impl NativeCallbacks for Jobs {
    fn start(&self, job: Arc<NativeJob>) -> Result<(), NativeError> {
        self.0.send(job).map_err(|_| NativeError::new("other", "nobody takes jobs"))
    }

    fn asks(&self, _: String, _: String) -> Result<bool, NativeError> {
        Ok(false)
    }

    fn question(&self, _: String, _: String) -> Result<String, NativeError> {
        unreachable!("no tool has one")
    }
}

struct Fixture {
    assistant: NativeAssistant,
    jobs: mpsc::UnboundedReceiver<Arc<NativeJob>>,
    _home: TempDir,
}

impl Fixture {
    fn with(changes: Value) -> Self {
        let home = tempfile::tempdir().unwrap();
        let pay = json!({
            "name": "pay", "description": "", "schema": {}, "approval": "depends", "manual": false,
            "hasQuestion": false, "hasPreview": false, "readOnly": false,
        });
        let mut setup = json!({"home": home.path(), "tools": [pay], "settings": {}, "model": {"onDevice": true}});
        setup.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let (sender, jobs) = mpsc::unbounded_channel();
        let assistant = NativeAssistant::new(&setup.to_string(), Arc::new(Jobs(sender))).unwrap();
        Self { assistant, jobs, _home: home }
    }

    async fn open(changes: Value) -> Self {
        let fixture = Self::with(changes);
        fixture.assistant.open_thread("t".into()).answer().await.unwrap();
        fixture
    }

    fn send(&self) -> Arc<NativePending> {
        self.tell(json!({"type": "send", "content": "Go"}))
    }

    fn tell(&self, command: Value) -> Arc<NativePending> {
        let command = json!({"type": "thread", "thread": "t", "command": command});
        self.assistant.execute(&command.to_string())
    }

    /// Sends a message, and gives the call that it leads to.
    async fn paying(&mut self) -> (Arc<NativePending>, Arc<NativeJob>) {
        let sent = self.send();
        self.reply(&call("pay", "{}")).await;
        (sent, self.jobs.recv().await.unwrap())
    }

    async fn reply(&mut self, pieces: &[Value]) {
        let job = self.jobs.recv().await.unwrap();
        job.send(pieces.iter().map(Value::to_string).collect()).await;
        job.finish(json!({"type": "done"}).to_string());
    }
}

async fn turn(pending: &NativePending) -> Value {
    serde_json::from_str::<Value>(&pending.answer().await.unwrap()).unwrap()["value"].take()
}

async fn code(pending: &NativePending) -> String {
    let NativeError::Refused { code, .. } = pending.answer().await.unwrap_err();
    code
}

fn call(tool: &str, arguments: &str) -> [Value; 2] {
    [json!({"type": "call", "tool": tool}), json!({"type": "arguments", "text": arguments})]
}

#[tokio::test]
async fn a_call_whose_job_is_dropped_has_an_unknown_outcome() {
    let mut it = Fixture::open(json!({})).await;
    let sent = it.send();
    it.reply(&call("pay", "{}")).await;
    drop(it.jobs.recv().await);
    it.reply(&[json!({"type": "text", "text": "Sorry"})]).await;
    assert_eq!(turn(&sent).await["calls"][0]["outcome"], "unknown");
}

#[tokio::test]
async fn a_piece_that_cannot_be_read_fails_the_turn_and_ends_the_job() {
    let mut it = Fixture::open(json!({})).await;
    let sent = it.send();
    let job = it.jobs.recv().await.unwrap();
    job.send(vec!["{".into()]).await;
    assert_eq!(turn(&sent).await["error"]["code"], "run-error");
    job.over().await;
}

#[tokio::test]
async fn cancelling_a_refused_command_leaves_the_running_turn_alone() {
    let mut it = Fixture::open(json!({})).await;
    let first = it.send();
    let job = it.jobs.recv().await.unwrap();
    for _ in 0..20 {
        let second = it.send();
        tokio::task::yield_now().await;
        second.cancel();
        assert!(matches!(&*code(&second).await, "busy" | "cancelled"));
    }
    assert_eq!(job.objection(), None);

    first.cancel();
    assert_eq!(code(&first).await, "cancelled");
    job.over().await;
}

#[tokio::test]
async fn cancelling_a_resume_stops_only_a_turn_that_it_set_going() {
    let mut it = Fixture::open(json!({})).await;
    let (sent, job) = it.paying().await;
    let resumed = it.tell(json!({"type": "resume"}));
    resumed.cancel();
    assert_eq!(code(&resumed).await, "cancelled");
    let resumed = it.tell(json!({"type": "resume"}));
    it.assistant.snapshot("t".into()).answer().await.unwrap();
    resumed.cancel();
    assert_eq!(code(&resumed).await, "cancelled");
    assert_eq!(job.objection(), None);

    sent.cancel();
    assert_eq!(code(&sent).await, "cancelled");
    let resumed = it.tell(json!({"type": "resume"}));
    let run = it.jobs.recv().await.unwrap();
    resumed.cancel();
    run.over().await;
}

const FORM: &str = r#"{"type": "form", "message": "Code?", "schema": {}}"#;

#[tokio::test]
async fn a_tools_question_stays_open_in_the_background() {
    let mut it = Fixture::open(json!({})).await;
    let (sent, job) = it.paying().await;
    let (entered, asked) = (it.assistant.enter_background(), job.ask(FORM));
    entered.answer().await.unwrap();
    it.assistant.enter_background().answer().await.unwrap();
    let id = turn(&sent).await["interrupts"][0]["id"].take();
    let decision = json!({"type": "answer", "value": "1234"});
    let _submitted = it.tell(json!({"type": "submit", "id": id, "decision": decision}));
    assert!(asked.answer().await.unwrap().contains("1234"));
}

#[tokio::test]
async fn closing_dismisses_a_tools_question_and_lets_the_turn_end() {
    let close = |it: &NativeAssistant| it.execute(r#"{"type": "close", "thread": "t"}"#);
    for close in [close, NativeAssistant::shut_down] {
        let mut it = Fixture::open(json!({})).await;
        let (sent, job) = it.paying().await;
        let asked = job.ask(FORM);
        assert_eq!(turn(&sent).await["status"], "waiting");
        let closed = close(&it.assistant);
        assert_eq!(asked.answer().await, Ok(crate::json(&countersign::Reply::Dismissed)));
        job.finish(json!({"type": "returned", "value": "null"}).to_string());
        it.reply(&[json!({"type": "text", "text": "Not paid"})]).await;
        closed.answer().await.unwrap();
    }
}

#[tokio::test]
async fn closing_stops_a_tool_that_keeps_asking() {
    let mut it = Fixture::open(json!({})).await;
    let (_sent, job) = it.paying().await;
    let closed = it.assistant.shut_down();
    while job.objection().is_none() {
        let _ = job.ask(FORM).answer().await;
    }
    closed.answer().await.unwrap();
}

#[tokio::test]
async fn a_result_keeps_the_text_of_its_numbers() {
    let exact = "[12345678901234567.89,123456789012345678901234,19.90]";
    let mut it = Fixture::open(json!({})).await;
    let (sent, job) = it.paying().await;
    job.finish(json!({"type": "returned", "value": exact}).to_string());
    let run = it.jobs.recv().await.unwrap();
    assert!(run.work().contains(exact), "{}", run.work());
    run.finish(json!({"type": "done"}).to_string());
    assert_eq!(turn(&sent).await["calls"][0]["result"], exact);
}

#[tokio::test]
async fn reading_a_file_asks_unless_the_model_is_on_the_device() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("diary.txt"), "Dear diary").unwrap();
    for (on_device, status) in [(true, "idle"), (false, "waiting")] {
        let settings = json!({"options": {"dir": folder.path()}});
        let mut it =
            Fixture::open(json!({"settings": settings, "model": {"onDevice": on_device}})).await;
        let sent = it.send();
        let job = it.jobs.recv().await.unwrap();
        assert_eq!(job.work().contains("diary.txt"), on_device);
        job.send(call("read_file", r#"{"path": "diary.txt"}"#).map(|it| it.to_string()).into())
            .await;
        job.finish(json!({"type": "done"}).to_string());
        if on_device {
            it.reply(&[json!({"type": "text", "text": "Read"})]).await;
        }
        assert_eq!(turn(&sent).await["status"], status);
    }
}

#[tokio::test]
async fn a_faulty_setup_fails_every_request() {
    let faults = [
        (json!({"connection": {}}), "invalid-options"),
        (json!({"settings": {"options": {"source": {"model": "other"}}}}), "invalid-options"),
        (json!({"settings": {"options": {"policy": "a.toml"}, "rules": []}}), "invalid-options"),
        (json!({"settings": {"rules": [{"tool": "pay"}]}}), "invalid-policy"),
    ];
    for (changes, expected) in faults {
        let it = Fixture::with(changes);
        assert_eq!(code(&it.assistant.opened()).await, expected);
        assert_eq!(code(&it.send()).await, expected);
        assert!(it.assistant.changes().next().await.is_err());
    }
}

#[tokio::test]
async fn aborting_ends_requests_feeds_and_jobs() {
    let mut it = Fixture::open(json!({})).await;
    let (sent, feed) = (it.send(), it.assistant.subscribe("t".into()));
    let job = it.jobs.recv().await.unwrap();
    it.assistant.abort().answer().await.unwrap();
    job.over().await;
    assert_eq!(feed.next().await, Ok(None));
    assert_eq!(it.assistant.subscribe("t".into()).next().await, Err(NativeError::closed()));
    assert_eq!(code(&sent).await, "closed");
    assert_eq!(code(&it.send()).await, "closed");
}
