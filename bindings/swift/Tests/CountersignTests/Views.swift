import Countersign
import Support
import Testing

@Suite(.timeLimit(.minutes(5))) struct Views {
    @Test func theManualsSamplesDrawACardAndTheReply() async throws {
        let printed = try await Program("Samples", in: try newFolder()).answering("")
        #expect(printed.contains("item: milk\nRun add_item?"))
        #expect(printed.hasSuffix("add_item is ended\nassistant: Done.\n"))
    }

    @Test func theSnapshotsOfAFeedMatchTheThreadAfterEveryPiece() async throws {
        let (pieces, reply) = Pieces.makeStream()
        let model = Scripted { request in
            request.messages.count == 1 ? pieces : stream(.text("Done"))
        }
        let it = try await Fixture(pay { _, _ in "Paid" }.needsApproval(), model: model)
        var snapshots = it.chat.snapshots.makeAsyncIterator()
        func follow(until isReached: (Snapshot) -> Bool) async throws {
            while true {
                let snapshot = try #require(try await snapshots.next())
                if isReached(snapshot), try await snapshot == it.chat.snapshot() { return }
            }
        }

        async let turn = it.chat.send("Pay five")
        let steps: [(Piece, String)] = [
            (.reasoning("Hm"), "Hm"), (.reasoning("m."), "Hmm."), (.text("Caf"), "Caf"),
            (.text("e\u{301} 🙂"), "Cafe\u{301} 🙂"), (.call(tool: "pay"), #""tool":"pay""#),
            (.arguments(#"{"to":"A"#), #"{"to":"A"}"#), (.arguments(#"da"}"#), #"{"to":"Ada"}"#),
        ]
        for (piece, seen) in steps {
            reply.yield(piece)
            try await follow { $0.parts.jsonValue.description.contains(seen) }
        }
        reply.finish()
        try await follow { $0.cards.count == 1 }
        try await it.chat.submit(turn.interrupts[0].id, .approve())
        try await it.chat.execute(.setState(state: ["paid": true]))
        try await follow { $0.state == ["paid": true] }
        try await it.chat.regenerate()
        try await follow { $0.branches.count == 2 }
    }

    @Test func theToolGetsExactlyWhatTheCardShowed() async throws {
        // Foundation would round the number, and merge the two spellings of the key.
        let written = "{\"n\":9007199254740993,\"\u{E9}\":1,\"e\u{301}\":\"a\u{202E}b\"}"
        let given = Locked<JSON>(.null)
        let tool = pay { arguments, _ in
            given.change { $0 = arguments }
            return "Paid"
        }
        let it = try await Fixture(tool.needsApproval(), model: .payer(written))
        let card = try await it.card()
        let shown = try #require(card.arguments).map(\.value.description)
        #expect(Set(shown) == ["9007199254740993", "1", "a⟨U+202E⟩b"])
        try await it.chat.submit(card.id, .approve())
        #expect(try given.value == JSON(parsing: written))
        #expect(given.value["n"]?.intValue == 9_007_199_254_740_993)
    }

    @Test func aCardHasTheToolsQuestionTargetAndPreviewAndAnEditIsWhatRuns() async throws {
        struct Payment: Decodable { let n: Int }
        let tool = Tool("pay", description: "Pays.", schema: ["type": "object"]) {
            (it: Payment, _) in "Paid \(it.n)"
        }
        .needsApproval { $0["n"]?.intValue ?? .max > 1 }
        .question { "Pay \($0["n"] ?? .null)?" }
        .target("savings")
        .preview { _ in ToolPreview(lines: [PreviewLine(kind: .warning, text: "No refunds")]) }
        let it = try await Fixture(tool)
        let card = try await it.card()
        #expect([card.question, card.target].map { $0?.description } == ["Pay 5?", "savings"])
        #expect(card.preview.map(\.text.description) == ["No refunds"])
        try await it.chat.submit(card.id, .edit(arguments: ["n": 3]))
        #expect(try await it.result() == .done(content: .text("Paid 3")))
        #expect(
            try await Fixture(tool, model: .payer(#"{"n":1}"#)).chat.send("Pay one").text
                == "Paid 1")
    }

    @Test func aToolReportsProgressAndAsksThePerson() async throws {
        let it = try await Fixture(
            pay { _, context in
                context.progress("Dialling")
                let reply = try await context.ask(
                    .form(message: "From?", schema: ["type": "object"]))
                return "\(context.threadId): \(reply.jsonValue)"
            })
        var updates = it.chat.updates.makeAsyncIterator()
        async let sent = it.chat.send("Pay five")
        var progress: [String] = []
        while let update = try await updates.next() {
            if case .progress(let it) = update { progress.append(it.text) }
            guard case .asked(let question) = update else { continue }
            let turn = try await it.chat.submit(question.id, .answer(value: ["from": "cash"]))
            #expect(turn.text == #"thread: {"accepted":{"from":"cash"}}"#)
            break
        }
        _ = try await sent
        #expect(progress == ["Dialling"])
    }

    @Test func onlyContentPartsAreMedia() async throws {
        let image = ContentPart.image(source: .data(value: "AAAA", mimeType: "image/png"))
        let it = try await Fixture(pay { _, _ in [image] })
        try await it.chat.send("Pay five")
        #expect(try await it.result() == .done(content: .parts([image])))
        #expect(
            try await Fixture(pay { _, _ in [String]() }).chat.send("Pay five").calls.first?.result
                == "[]")
    }

    @Test func threadsAreListedSearchedAndDeletedAndGrantsRevoked() async throws {
        let it = try await Fixture(pay { _, _ in "Paid" }.needsApproval())
        try await it.chat.submit(it.card().id, .approve(always: Scope(everywhere: true)))
        try await it.chat.rename("Bills")
        #expect(try await it.assistant.search("five").map(\.title) == ["Bills"])

        try await it.assistant.revoke(#require(await it.assistant.grants().first).id)
        #expect(try await it.assistant.grants() == [])

        var changes = it.assistant.changes.makeAsyncIterator()
        #expect(try await changes.next() == .list(it.assistant.list()))
        try await it.assistant.delete(it.chat.id)
        while try #require(try await changes.next()) != .deleted(it.chat.id) {}
        #expect(try await it.assistant.list() == [])
    }

    @Test func inTheBackgroundAnotherAssistantCanDecideAndAFeedGoesOnAfterwards() async throws {
        let tool = pay { _, _ in "Paid" }.needsApproval()
        let it = try await Fixture(tool)
        let card = try await it.card()
        var snapshots = it.chat.snapshots.makeAsyncIterator()
        #expect(try await snapshots.next()?.cards == [card])
        try await it.assistant.enterBackground()

        let other = try await Fixture(tool, in: it.home)
        #expect(try await other.chat.submit(card.id, .approve()).text == "Paid")
        try await other.assistant.shutDown()

        try await it.assistant.enterForeground()
        while try #require(try await snapshots.next()).turn.text != "Paid" {}
    }
}
