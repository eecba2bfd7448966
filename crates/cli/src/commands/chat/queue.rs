//! Messages that were typed during a reply, and `/queue`.

use countersign::protocol::{Content, Message};
use countersign::{BoxError, Queued};

use super::Chat;
use super::composer::dim_row;
use super::slash::numbered;

const MOST_ROWS: usize = 3;

impl Chat<'_> {
    pub(super) fn enqueue(&mut self, content: Content) -> Result<(), BoxError> {
        let id = self.wait(self.session.chat.enqueue(content))?;
        self.open.queued.push(id);
        Ok(())
    }

    /// After a stop or a failure the queue is held, and Enter alone sends its first message.
    pub(super) fn send_held(&mut self) -> Result<(), BoxError> {
        self.catch_up()?;
        let first = self.open.view.snapshot.queue.first().cloned();
        let is_held = !self.is_busy() && self.keyboard.has_keys();
        let Some(first) = first.filter(|_| is_held) else { return Ok(()) };
        self.withdraw(&first)?;
        self.echo(&first.content)?;
        self.begin_turn(|chat| async move { chat.send(first.content).await })
    }

    pub(super) fn queue(&mut self, action: &str) -> Result<(), BoxError> {
        let queue = self.open.view.snapshot.queue.clone();
        let chosen = match Vec::from_iter(action.split_whitespace())[..] {
            [] => {
                let entry = |(number, it): (usize, &Queued)| (number.to_string(), summary(it));
                return self
                    .list(&Vec::from_iter((1..).zip(&queue).map(entry)), "No message is queued.");
            }
            ["withdraw", "all"] => &queue[..],
            ["withdraw"] => std::slice::from_ref(queue.last().ok_or("No message is queued.")?),
            ["withdraw", number] => {
                std::slice::from_ref(numbered(&queue, number, "queued message")?)
            }
            _ => return Err("Type /queue, /queue withdraw N or /queue withdraw all.".into()),
        };
        for queued in chosen {
            self.withdraw(queued)?;
            self.session.screen.note(&format!("Withdrawn: {}", summary(queued)))?;
        }
        Ok(())
    }

    /// Prints the queued message whose turn begins, if it is one's.
    pub(super) async fn echo_dequeued(&mut self) -> Result<(), BoxError> {
        if self.open.queued.is_empty() {
            return Ok(());
        }
        // The view can be behind the updates that are printed, and this cannot.
        let messages = self.session.chat.snapshot().await?.messages;
        let sent = messages.iter().find(|message| self.open.queued.contains(message.id()));
        let Some(message @ Message::User(user)) = sent else { return Ok(()) };
        self.open.queued.retain(|id| id != message.id());
        self.session.screen.end_text()?;
        self.echo(&user.content)
    }

    pub(super) fn queue_rows(&self, width: usize) -> Vec<String> {
        let queue = &self.open.view.snapshot.queue;
        let mut rows = Vec::from_iter(
            queue.iter().take(MOST_ROWS).map(|it| format!("Queued: {}", summary(it))),
        );
        if queue.len() > MOST_ROWS {
            rows.push(format!("… {} more in /queue", queue.len() - MOST_ROWS));
        }
        if !queue.is_empty() && !self.is_busy() {
            rows.push("Enter alone sends; /queue withdraws.".into());
        }
        rows.iter().map(|row| dim_row(row, width)).collect()
    }

    fn withdraw(&mut self, queued: &Queued) -> Result<(), BoxError> {
        self.wait(self.session.chat.withdraw(queued.id.clone()))?;
        self.open.queued.retain(|id| *id != queued.id);
        Ok(())
    }
}

fn summary(queued: &Queued) -> String {
    crate::output::shortened(&queued.content.described(), 200)
}
