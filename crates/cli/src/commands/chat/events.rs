//! Waiting for the person and for the thread at once, with the prompt kept below what streams.

use std::future::pending;
use std::io;
use std::mem::{replace, take};

use console::style;
use countersign::{BoxError, CallStage, Error, Status, Turn, Update};
use futures::{FutureExt, StreamExt};
use tokio::time::{MissedTickBehavior, interval};

use super::{Chat, Phase};
use crate::output;
use crate::terminal::{Editor, FRAME, Key, Line, Live, call};

const QUESTION_WAITS: [&str; 2] =
    ["A question waits for you.", "Enter queues this; Ctrl+U cuts it."];

pub(super) enum Event {
    Line(String),
    Settled(Result<Turn, Error>),
    Ask(Turn),
    Leave,
}

impl Chat<'_> {
    pub(super) fn next_event(&mut self) -> Result<Event, BoxError> {
        self.catch_up()?;
        self.return_to_question();
        if !self.is_busy() {
            self.session.warm_up()?;
        }
        if self.keyboard.has_keys() {
            return self.session.runtime.block_on(self.watch());
        }
        match replace(&mut self.open.phase, Phase::Idle) {
            Phase::Working(work) => Ok(Event::Settled(self.session.follow(work)?)),
            Phase::Asking(turn) => Ok(Event::Ask(turn)),
            Phase::Idle => self.whole_line(),
        }
    }

    fn whole_line(&mut self) -> Result<Event, BoxError> {
        let limits = self.session.assistant.options().limits();
        loop {
            return match self.keyboard.whole_line(&limits)? {
                // Nobody would read the reply.
                Line::Text(_) if self.session.screen.is_closed() => {
                    Err(io::Error::from(io::ErrorKind::BrokenPipe).into())
                }
                Line::Text(line) => self.submit(line),
                Line::Interrupted | Line::Escaped => continue,
                Line::Ended => Ok(Event::Leave),
            };
        }
    }

    async fn watch(&mut self) -> Result<Event, BoxError> {
        if !matches!(self.open.phase, Phase::Asking(_)) {
            self.keyboard.expect_typing()?;
        }
        let mut frames = interval(FRAME);
        frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut is_stale = true;
        loop {
            // A card never takes the keyboard from a message, whose next letter might answer it.
            let is_writing = !self.composer.text().is_empty();
            match replace(&mut self.open.phase, Phase::Idle) {
                Phase::Asking(turn) if !is_writing => {
                    self.session.screen.draw(Live::default())?;
                    return Ok(Event::Ask(turn));
                }
                phase => self.open.phase = phase,
            }
            let is_working = matches!(self.open.phase, Phase::Working(_));
            tokio::select! {
                biased;
                result = self.open.phase.outcome() => return self.settled(result).await,
                key = self.keyboard.key() => {
                    is_stale = true;
                    if let Some(event) = self.press(key?).await? {
                        self.session.screen.draw(Live::default())?;
                        return Ok(event);
                    }
                }
                _ = frames.tick(), if is_working => self.draw().await?,
                Some(numbered) = self.open.view.updates.next() => {
                    self.open.view.snapshot.apply(&numbered.update)?;
                    is_stale |= !is_working;
                }
                update = self.session.next_update() => {
                    self.show(&update).await?;
                    is_stale |= !is_working;
                }
                () = async {}, if is_stale => {
                    is_stale = false;
                    self.draw().await?;
                }
                _ = tokio::signal::ctrl_c() => self.stop().await,
            }
        }
    }

    async fn settled(&mut self, result: Result<Turn, Error>) -> Result<Event, BoxError> {
        while let Some(update) = self.session.waiting_update() {
            self.show(&update).await?;
        }
        self.open.phase = Phase::Idle;
        self.session.screen.settle()?;
        Ok(Event::Settled(result))
    }

    /// Brings the view up to date.
    pub(super) fn catch_up(&mut self) -> Result<(), BoxError> {
        // Tokio would otherwise pass off a long backlog as empty.
        let view = &mut self.open.view;
        while let Some(Some(next)) = tokio::task::unconstrained(view.updates.next()).now_or_never()
        {
            view.snapshot.apply(&next.update)?;
        }
        Ok(())
    }

    async fn show(&mut self, update: &Update) -> Result<(), BoxError> {
        if let Update::Status(status) = update {
            let was = replace(&mut self.open.status, status.clone());
            if *status == Status::Running {
                if !matches!(was, Status::Running | Status::Waiting)
                    && !take(&mut self.open.expects_own_turn)
                {
                    self.echo_dequeued().await?;
                }
                // Another process may have decided a question.
                if !matches!(self.open.phase, Phase::Working(_)) {
                    self.begin(|chat| async move { chat.settled().await });
                }
            }
        }
        Ok(self.session.show(update).await?)
    }

    async fn press(&mut self, key: Key) -> Result<Option<Event>, BoxError> {
        let is_busy = self.is_busy();
        match self.keyboard.filter(key, &mut self.session.screen)? {
            Key::TAB => {
                self.refresh_completions().await;
                self.composer.complete();
            }
            key if self.composer.edit(&key) => {}
            Key::ENTER => {
                let line = self.composer.take_text();
                return self.submit(line).map(Some);
            }
            Key::ESCAPE | Key::CTRL_C if is_busy => self.stop().await,
            Key::ESCAPE if self.composer.editing.is_none() => {}
            Key::ESCAPE | Key::CTRL_C => {
                self.composer.discard();
                self.return_to_question();
            }
            Key::CTRL_D => return Ok(Some(Event::Leave)),
            Key::CTRL_G => self.compose_in_editor()?,
            _ => {}
        }
        Ok(None)
    }

    fn submit(&mut self, line: String) -> Result<Event, BoxError> {
        if let Err(error) = self.composer.remember(&line) {
            self.session.screen.problem(&format!("Typed messages are not saved, as {error}"))?;
        }
        Ok(Event::Line(line))
    }

    /// A stop that is refused leaves the work to report its own end.
    async fn stop(&mut self) {
        match self.open.phase {
            Phase::Idle => {}
            Phase::Working(_) => drop(self.session.chat.stop().await),
            Phase::Asking(_) => self.begin(|chat| async move { chat.stop().await }),
        }
    }

    fn compose_in_editor(&mut self) -> io::Result<()> {
        let screen = &mut self.session.screen;
        let Some(editor) = Editor::from_env() else {
            return screen.note("Set VISUAL or EDITOR to write a message in your editor.");
        };
        let mut text = self.composer.text().to_owned();
        editor.edit(&mut text, "message.md", &mut self.keyboard, screen)?;
        self.composer.set_text(text.trim_end());
        Ok(())
    }

    async fn draw(&mut self) -> io::Result<()> {
        self.refresh_completions().await;
        let (width, mut above) = (output::width(), vec![String::new()]);
        match self.open.phase {
            Phase::Idle => {}
            Phase::Asking(_) => {
                above.extend(QUESTION_WAITS.map(|row| style(row).yellow().to_string()))
            }
            Phase::Working(_) => {
                above.push(self.session.screen.activity(" · Esc stops"));
                let last = call::calls(&self.open.view.snapshot.parts).next_back();
                let streaming = last.filter(|call| call.stage == CallStage::Streaming);
                above.extend(streaming.into_iter().flat_map(|it| call::streaming(it, width)));
            }
        }
        above.extend(self.queue_rows(width));
        self.session.screen.draw(self.composer.draw(width).below(above))
    }
}

impl Phase {
    async fn outcome(&mut self) -> Result<Turn, Error> {
        match self {
            Self::Working(work) => work.await,
            _ => pending().await,
        }
    }
}
