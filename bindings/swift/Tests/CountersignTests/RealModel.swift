import Countersign
import Foundation
import Support
import Testing

private let model =
    ProcessInfo.processInfo.environment["COUNTERSIGN_TEST_MODEL"]
    ?? "HuggingFaceTB/SmolLM2-360M-Instruct:Q8_0"
private let request = "Add milk to the shopping list"

@Suite(.serialized, .timeLimit(.minutes(20))) struct RealModel {
    @Test func aCallIsApprovedAfterTheBackgroundHasFreedTheModel() async throws {
        let (home, added) = (try newFolder(), Locked<[String?]>([]))
        let schema: JSON = [
            "type": "object", "properties": ["item": ["type": "string"]], "required": ["item"],
        ]
        let tool = Tool("add_item", description: "Add an item to the shopping list", schema: schema)
        { arguments, _ in
            added.change { $0.append(arguments["item"]?.stringValue?.lowercased()) }
            return "Added"
        }
        let assistant = try await Assistant.open(
            home: home, source: .local(model: model), tools: [tool.needsApproval()],
            settings: Settings(options: [
                "source": ["server": ["reply_limit": 48, "temperature": 0]]
            ]))
        var progress = assistant.modelProgress.makeAsyncIterator()
        try await assistant.loadModel()
        while try #require(try await progress.next()) != .ended {}

        let chat = try await assistant.create()
        let asked = try await chat.send(request)
        try #require(asked.status == .waiting, "\(asked)")
        #expect(added.value == [])

        try await assistant.enterBackground()
        let turn = try await chat.submit(asked.interrupts[0].id, .approve())
        #expect(added.value == ["milk"])
        #expect(turn.usage.contains { $0.cachedInputTokens ?? 0 > 0 })
        try await assistant.shutDown()
    }

    @Test func theManualsProgramAsksAndThenAdds() async throws {
        let folder = try newFolder()
        let printed = try await Program("First", model, in: folder).answering("y\n")
        #expect(
            printed.lowercased().hasPrefix("item: milk\nrun add_item? [y/n]\nadding \"milk\"\n"))
    }

    @Test func theConsoleAsksAgainInANewProcess() async throws {
        let folder = try newFolder()
        let list = folder.appendingPathComponent("list.txt")
        for typed in [request, "y"] {
            #expect(!FileManager.default.fileExists(atPath: list.path))
            let printed = try await Program("Console", ".", model, in: folder).answering(
                typed + "\n")
            #expect(printed.contains("Run add_item?"))
        }
        #expect(try String(contentsOf: list, encoding: .utf8).lowercased() == "milk\n")
    }
}
