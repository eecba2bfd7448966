// Runs the manual's samples, which ./build copies into Generated.

import Countersign
import Foundation

let schema: JSON = ["type": "object"]
let tool = Tool("add_item", description: "Add", schema: schema) { (_: JSON, _) in "Added" }
let assistant = try await Assistant.open(
    home: URL(fileURLWithPath: "."), model: Shopper(), tools: [tool.needsApproval()])
let chat = try await assistant.chat("thread")
let turn = try await chat.send("Add milk")
draw(try await chat.snapshot())
try await chat.submit(turn.interrupts[0].id, .approve())
draw(try await chat.snapshot())
try await assistant.shutDown()
