//! The rules on the status and headers of an HTTP response.

use countersign::protocol::Format;
use countersign::protocol::recording::{Head, Layout};

use crate::findings::Breach;
use crate::judge::Judge;

pub(super) fn judge(head: &Head, body: Layout, admits_protobuf: bool, judge: &mut Judge) {
    if head.status != 200 {
        let message = format!("the events come with the HTTP status {}", head.status);
        judge.framing(&Breach::new("http-status", message), b"", head.status_line);
    }
    let problem = match (&head.content_type, head.format()) {
        (None, _) => "the reply has no Content-Type".to_owned(),
        (_, Some(Format::Protobuf)) if !admits_protobuf => {
            "the reply is protobuf, though the request accepts only SSE".to_owned()
        }
        (Some(declared), Some(format @ (Format::Sse | Format::Protobuf))) => {
            if body == Layout::Blank || body == Layout::Framed(format) {
                return;
            }
            format!("the Content-Type is {declared:?}, but the body is framed otherwise")
        }
        (Some(declared), _) => format!("the Content-Type is {declared:?}"),
    };
    judge.framing(&Breach::new("content-type", problem), b"", head.type_line);
}
