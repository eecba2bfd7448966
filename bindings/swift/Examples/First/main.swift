import Countersign
import Foundation

struct Entry: Decodable { let item: String }

let addItem = Tool(
    "add_item", description: "Add an item to the shopping list",
    schema: ["type": "object", "properties": ["item": ["type": "string"]], "required": ["item"]]
) { (entry: Entry, _) in
    print("Adding", entry.item.debugDescription)
    return "Added"
}

let assistant = try await Assistant.open(
    home: URL(fileURLWithPath: "data"),
    source: .local(model: CommandLine.arguments.dropFirst().first),
    tools: [addItem.needsApproval()])
let chat = try await assistant.chat("shopping")
if try await chat.snapshot().cards.isEmpty { try await chat.send("Add milk to the shopping list") }

for card in try await chat.snapshot().cards {
    for argument in card.arguments ?? [] { print("\(argument.name ?? ""): \(argument.value)") }
    print(card.question, "[y/n]")
    try await chat.submit(card.id, readLine() == "y" ? .approve() : .deny())
}
let turn = try await chat.snapshot().turn
if case .failed(let error) = turn.status { print(error.message) } else { print(turn.text) }
try await assistant.shutDown()
