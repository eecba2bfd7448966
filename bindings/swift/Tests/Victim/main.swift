// Takes a home, and `waiting` or `running`. It gets that far with a call, says so, and waits to be killed.

import Countersign
import Foundation
import Support

let tool = pay { _, _ in
    say("running")
    try await hang()
}
let home = URL(fileURLWithPath: CommandLine.arguments[1])
let assistant = try await Assistant.open(
    home: home, model: Scripted.payer(), tools: [tool.needsApproval()])
let chat = try await assistant.chat("thread")
let turn = try await chat.send("Pay five")
if CommandLine.arguments[2] == "running" {
    try await chat.submit(turn.interrupts[0].id, .approve())
}
say("waiting")
try await hang()
