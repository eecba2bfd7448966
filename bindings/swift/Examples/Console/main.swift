// A chat in a terminal. Kill it while it asks, start it again, and it asks again.
//
//   Console FOLDER [MODEL]

import Countersign
import Foundation

struct Entry: Decodable { let item: String }

guard let folder = CommandLine.arguments.dropFirst().first.map({ URL(fileURLWithPath: $0) }) else {
    FileHandle.standardError.write(
        Data("Give a folder for a shopping list, and perhaps a model.\n".utf8))
    exit(2)
}
let list = folder.appendingPathComponent("list.txt")
let addItem = Tool(
    "add_item", description: "Add an item to the shopping list",
    schema: ["type": "object", "properties": ["item": ["type": "string"]], "required": ["item"]]
) { [list] (entry: Entry, _) in
    let earlier =
        FileManager.default.fileExists(atPath: list.path) ? try Data(contentsOf: list) : Data()
    try (earlier + Data("\(entry.item)\n".utf8)).write(to: list, options: .atomic)
    return "Added"
}

let assistant = try await Assistant.open(
    home: folder, source: .local(model: CommandLine.arguments.dropFirst(2).first),
    tools: [addItem.needsApproval()])
let chat = try await assistant.chat("console")

/// A model's text must not steer the terminal.
func show(_ text: String) {
    let harmless = text.unicodeScalars.filter {
        $0 == "\n" || $0.properties.generalCategory != .control
    }
    FileHandle.standardOutput.write(Data(String(harmless).utf8))
}

/// Carries out a command, and prints the reply as it comes.
@MainActor func run(_ command: Command) async throws {
    var shown = try await chat.snapshot().turn.text
    func catchUp(with turn: Turn) {
        let isContinued = turn.text.utf8.starts(with: shown.utf8)
        show(
            String(
                decoding: turn.text.utf8.dropFirst(isContinued ? shown.utf8.count : 0),
                as: UTF8.self))
        shown = turn.text
    }
    let drawing = Task { for try await snapshot in chat.snapshots { catchUp(with: snapshot.turn) } }
    let turn = try await chat.execute(command)
    drawing.cancel()
    try await drawing.value
    catchUp(with: turn)
    if case .failed(let error) = turn.status { show(error.message) }
    show("\n")
}

while true {
    if let card = try await chat.snapshot().cards.first {
        show("\(card.question)\n")
        for argument in card.arguments ?? [] {
            show("  \(argument.name ?? ""): \(argument.value)\n")
        }
        show("Approve? [y/n] ")
        guard let line = readLine() else { break }
        try await run(.submit(id: card.id, decision: line == "y" ? .approve() : .deny()))
    } else {
        show("> ")
        guard let line = readLine() else { break }
        try await run(.send(content: .text(line)))
    }
}
try await assistant.shutDown()
