//! Valid streams of a few runs, in which everything interleaves.

use std::collections::BTreeMap;

use countersign_protocol::{Conversation, Frame, Message, Pipeline};
use fastrand::Rng;
use serde_json::{Value, json};

use super::events::{fields, of_kind};
use super::{object, one_in, patch, pick, text, value};

pub(crate) fn valid_stream(seed: u64) -> Vec<Value> {
    let mut producer = Producer {
        rng: Rng::with_seed(seed),
        events: Vec::new(),
        pipeline: Pipeline::new(),
        so_far: Conversation::new(),
        ids_made: 0,
        run: Run::default(),
    };
    for _ in 0..producer.rng.usize(1..4) {
        producer.write_run();
    }
    producer.events
}

struct Producer {
    rng: Rng,
    events: Vec<Value>,
    pipeline: Pipeline,
    /// Tells the producer what there is to patch, answer and restate.
    so_far: Conversation,
    ids_made: usize,
    run: Run,
}

type Owner = Option<String>;

#[derive(Default)]
struct Run {
    open: Vec<Item>,
    /// The openers of the text messages that are open or can be reopened.
    texts: Vec<Value>,
    subagents: Vec<String>,
    /// The type of the open chunk stream in each lane.
    chunks: BTreeMap<Owner, &'static str>,
}

#[derive(Clone)]
struct Item {
    id: Value,
    owner: Owner,
    content: Option<&'static str>,
    end: &'static str,
}

impl Producer {
    fn write_run(&mut self) {
        self.run = Run::default();
        let id = self.id();
        let mut started = json!({"threadId": "t", "runId": id});
        if one_in(&mut self.rng, 4) {
            let messages = [self.new_message()];
            started["input"] = json!({"threadId": "t", "runId": id, "messages": messages});
        }
        self.emit("RUN_STARTED", &None, started);
        for _ in 0..self.rng.usize(..30) {
            self.act();
        }
        if one_in(&mut self.rng, 8) {
            return self.emit("RUN_ERROR", &None, json!({"message": "failed"}));
        }
        self.close_all();
        while let Some(subagent) = self.run.subagents.pop() {
            let (name, table) = match self.rng.bool() {
                true => ("SUBAGENT_FINISHED", "?outcome:suboutcome"),
                false => ("SUBAGENT_ERROR", "message"),
            };
            let event = fields(&mut self.rng, table);
            self.emit(name, &Some(subagent), event);
        }
        let table = format!("threadId:t runId:{id} ?result:some ?usage:usage[]");
        let finished = fields(&mut self.rng, &table);
        self.emit("RUN_FINISHED", &None, finished);
    }

    fn act(&mut self) {
        let owner = pick(&mut self.rng, &self.run.subagents).filter(|_| self.rng.bool());
        match self.rng.usize(..24) {
            0 | 1 => self.start_text(owner),
            2 | 3 => self.start_call(owner),
            4 => self.start_other(owner),
            5..9 => self.extend(),
            9 | 10 if !self.run.open.is_empty() => {
                let at = self.rng.usize(..self.run.open.len());
                self.close(at);
            }
            11 | 12 => self.start_chunks(owner),
            13 | 14 => self.continue_chunks(),
            15 => self.answer_call(owner),
            16 => {
                let snapshot = value(&mut self.rng, 3);
                self.emit("STATE_SNAPSHOT", &owner, json!({"snapshot": snapshot}));
            }
            17 | 18 => {
                let delta = plain_patch(&mut self.rng, self.so_far.state(), |_| true);
                self.emit("STATE_DELTA", &owner, json!({"delta": delta}));
            }
            19 | 20 => self.activity(owner),
            21 => self.encrypt(),
            22 if self.rng.bool() => self.restate(),
            22 => {
                let id = self.id();
                self.run.subagents.push(id.clone());
                self.emit("SUBAGENT_STARTED", &Some(id), json!({"name": "scout"}));
            }
            _ if self.rng.bool() => self.emit("RAW", &owner, json!({"event": null})),
            _ => self.emit("CUSTOM", &owner, json!({"name": "x.y", "value": 1})),
        }
    }

    fn start_text(&mut self, owner: Owner) {
        let is_open = |start: &Value| {
            self.run.open.iter().any(|item| item.id["messageId"] == start["messageId"])
        };
        let closed = pick(&mut self.rng, &self.run.texts).filter(|start| !is_open(start));
        let start = closed.unwrap_or_else(|| {
            let table =
                format!("messageId:{} ?role:assistant|user|system|developer ?name", self.id());
            let start = tagged(fields(&mut self.rng, &table), &owner);
            self.run.texts.push(start.clone());
            start
        });
        let (id, owner) = (json!({"messageId": start["messageId"]}), owner_of(&start));
        self.emit("TEXT_MESSAGE_START", &owner, start);
        self.run.open.push(Item {
            id,
            owner,
            content: Some("TEXT_MESSAGE_CONTENT"),
            end: "TEXT_MESSAGE_END",
        });
    }

    fn start_call(&mut self, owner: Owner) {
        let start = self.call(&owner);
        let id = json!({"toolCallId": start["toolCallId"]});
        self.emit("TOOL_CALL_START", &owner, start);
        self.run.open.push(Item {
            id,
            owner,
            content: Some("TOOL_CALL_ARGS"),
            end: "TOOL_CALL_END",
        });
    }

    /// A call whose parent is a message of this run, an unknown message, or none.
    fn call(&mut self, owner: &Owner) -> Value {
        let mut call = json!({"toolCallId": self.id(), "toolCallName": "look"});
        match pick(&mut self.rng, &self.run.texts).filter(|start| owner_of(start) == *owner) {
            Some(start) => call["parentMessageId"] = start["messageId"].clone(),
            None if self.rng.bool() => call["parentMessageId"] = self.id().into(),
            None => {}
        }
        call
    }

    fn start_other(&mut self, owner: Owner) {
        let (start, key, content, end) = match self.rng.usize(..4) {
            0 => ("STEP_STARTED", "stepName", None, "STEP_FINISHED"),
            1 => ("REASONING_START", "messageId", None, "REASONING_END"),
            _ => (
                "REASONING_MESSAGE_START",
                "messageId",
                Some("REASONING_MESSAGE_CONTENT"),
                "REASONING_MESSAGE_END",
            ),
        };
        let id = json!({key: self.id()});
        let mut event = id.clone();
        if content.is_some() {
            event["role"] = "reasoning".into();
        }
        self.emit(start, &owner, event);
        self.run.open.push(Item { id, owner, content, end });
    }

    fn extend(&mut self) {
        if let Some(Item { id: mut event, owner, content: Some(name), .. }) =
            pick(&mut self.rng, &self.run.open)
        {
            event["delta"] = text(&mut self.rng).into();
            let tag = owner.filter(|_| self.rng.bool());
            self.emit(name, &tag, event);
        }
    }

    fn close(&mut self, at: usize) {
        let item = self.run.open.remove(at);
        self.emit(item.end, &item.owner, item.id);
    }

    fn close_all(&mut self) {
        while !self.run.open.is_empty() {
            self.close(0);
        }
    }

    fn start_chunks(&mut self, owner: Owner) {
        let id = self.id();
        let (name, mut chunk) = match self.rng.usize(..3) {
            0 => ("TOOL_CALL_CHUNK", self.call(&owner)),
            1 => ("REASONING_MESSAGE_CHUNK", json!({"messageId": id})),
            _ => (
                "TEXT_MESSAGE_CHUNK",
                fields(&mut self.rng, &format!("messageId:{id} ?role:assistant|user ?name")),
            ),
        };
        if self.rng.bool() {
            chunk["delta"] = text(&mut self.rng).into();
        }
        self.emit(name, &owner, chunk);
        self.run.chunks.insert(owner, name);
    }

    fn continue_chunks(&mut self) {
        if let Some((lane, name)) = self.rng.choice(self.run.chunks.clone()) {
            let chunk = fields(&mut self.rng, "?delta");
            self.emit(name, &lane, chunk);
        }
    }

    fn held_calls(&self) -> Vec<String> {
        let calls = self.so_far.messages().iter().flat_map(Message::tool_calls);
        calls.map(|call| call.id.to_string()).collect()
    }

    fn answer_call(&mut self, owner: Owner) {
        let calls = self.held_calls();
        let call = pick(&mut self.rng, &calls).unwrap_or_else(|| self.id());
        let table = format!("messageId:{} toolCallId:{call} content:content ?role:tool", self.id());
        let result = fields(&mut self.rng, &table);
        self.emit("TOOL_CALL_RESULT", &owner, result);
    }

    fn activity(&mut self, owner: Owner) {
        let held = self.so_far.messages().iter().filter(|m| matches!(m, Message::Activity(_)));
        let held: Vec<_> = held.map(|message| json!(message)).collect();
        let (id, owner, content) =
            match pick(&mut self.rng, &held).filter(|_| !one_in(&mut self.rng, 4)) {
                Some(held) => (held["id"].clone(), owner_of(&held), Some(held["content"].clone())),
                None => (self.id().into(), owner, None),
            };
        let mut event = fields(&mut self.rng, "activityType:plan|search");
        event["messageId"] = id;
        if let Some(content) = content.filter(|_| self.rng.bool()) {
            event["patch"] = plain_patch(&mut self.rng, &content, Value::is_object);
            return self.emit("ACTIVITY_DELTA", &None, event);
        }
        event["content"] = object(&mut self.rng, 2);
        if self.rng.bool() {
            event["replace"] = self.rng.bool().into();
        }
        self.emit("ACTIVITY_SNAPSHOT", &owner, event);
    }

    fn encrypt(&mut self) {
        let (subtype, ids) = match self.rng.bool() {
            true => ("tool-call", self.held_calls()),
            false => {
                ("message", self.so_far.messages().iter().map(|m| m.id().to_string()).collect())
            }
        };
        let id = pick(&mut self.rng, &ids).unwrap_or_default();
        let event =
            json!({"subtype": subtype, "entityId": id, "encryptedValue": text(&mut self.rng)});
        self.emit("REASONING_ENCRYPTED_VALUE", &None, event);
    }

    /// A snapshot that drops, changes, reorders and adds messages.
    fn restate(&mut self) {
        self.close_all();
        self.run.texts.clear();
        self.run.chunks.clear();
        let mut messages: Vec<_> = self.so_far.messages().iter().map(|m| json!(m)).collect();
        messages.retain(|_| !one_in(&mut self.rng, 3));
        for message in &mut messages {
            if message["content"].is_string() && one_in(&mut self.rng, 3) {
                message["content"] = text(&mut self.rng).into();
            }
        }
        for _ in 0..self.rng.usize(..3) {
            messages.push(self.new_message());
        }
        self.rng.shuffle(&mut messages);
        self.emit("MESSAGES_SNAPSHOT", &None, json!({"messages": messages}));
    }

    fn new_message(&mut self) -> Value {
        let mut message = of_kind(&mut self.rng, "message");
        message["id"] = self.id().into();
        if message["subagentRunId"] == "" {
            message["subagentRunId"] = self.id().into();
        }
        let calls = message.get_mut("toolCalls").and_then(Value::as_array_mut);
        for call in calls.into_iter().flatten() {
            call["id"] = self.id().into();
        }
        message
    }

    fn id(&mut self) -> String {
        self.ids_made += 1;
        format!("id{}", self.ids_made)
    }

    fn emit(&mut self, name: &str, tag: &Owner, event: Value) {
        let mut event = tagged(event, tag);
        event["type"] = name.into();
        if one_in(&mut self.rng, 6) {
            event["metadata"] = object(&mut self.rng, 1);
        }
        let leaves_lane_open = ["RAW", "ACTIVITY_", "_CHUNK", "ENCRYPTED", "SUBAGENT_STARTED"];
        if !leaves_lane_open.iter().any(|part| name.contains(part)) {
            self.run.chunks.remove(tag);
        }
        let frame = Frame::Json(event.to_string().into_bytes());
        let pushed = self.pipeline.push(frame, |event| drop(self.so_far.apply(&event)));
        self.events.push(event);
        pushed.unwrap_or_else(|violation| panic!("{violation} in {}", json!(self.events)));
    }
}

/// A patch that keeps its target `valid`, and that either applies or ends in a plain failure.
/// The reference client applies some operations that RFC 6902 refuses, so those are compared apart.
fn plain_patch(rng: &mut Rng, target: &Value, valid: fn(&Value) -> bool) -> Value {
    let (mut patched, mut operations) = (target.clone(), Vec::new());
    for operation in patch(rng, target).as_array().unwrap() {
        let (before, parsed) =
            (patched.clone(), serde_json::from_value(operation.clone()).unwrap());
        if json_patch::patch_unsafe(&mut patched, &[parsed]).is_err() || !valid(&patched) {
            operations.push(match before.is_object() && rng.bool() {
                true => json!({"op": "remove", "path": "/absent"}),
                false => json!({"op": "test", "path": "", "value": "never"}),
            });
            break;
        }
        operations.push(operation.clone());
    }
    operations.into()
}

fn tagged(mut event: Value, tag: &Owner) -> Value {
    if let Some(tag) = tag {
        event["subagentRunId"] = tag.as_str().into();
    }
    event
}

fn owner_of(value: &Value) -> Owner {
    value["subagentRunId"].as_str().map(str::to_owned)
}
