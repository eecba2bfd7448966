import Countersign
import Support
import Testing

@Suite(.timeLimit(.minutes(5))) struct Cancellation {
    let work = Hanging()

    @Test func cancellingASendStopsTheTurnAndCancelsTheModel() async throws {
        let it = try await Fixture(model: Scripted { _ in try await work.run() })
        let sending = Task { try await it.chat.send("Hi") }
        await work.began.wait()
        sending.cancel()
        await #expect(throws: CancellationError.self) { try await sending.value }
        await work.cancelled.wait()
        #expect(try await it.chat.snapshot().turn.status == .cancelled)
    }

    @Test func stoppingEndsTheModelsStream() async throws {
        let it = try await Fixture(
            model: Scripted { _ in
                Pieces { pieces in
                    pieces.onTermination = { _ in work.cancelled.fire() }
                    work.began.fire()
                }
            })
        async let turn = it.chat.send("Hi")
        await work.began.wait()
        try await it.chat.stop()
        await work.cancelled.wait()
        #expect(try await turn.status == .cancelled)
    }

    @Test func stoppingCancelsAToolWhoseOutcomeIsThenUnknown() async throws {
        let it = try await Fixture(pay { _, _ in try await work.run() })
        async let turn = it.chat.send("Pay five")
        await work.began.wait()
        try await it.chat.stop()
        await work.cancelled.wait()
        #expect(try await turn.calls.map(\.outcome) == [.unknown])
    }

    @Test func closingTheAssistantCancelsATool() async throws {
        let it = try await Fixture(pay { _, _ in try await work.run() })
        async let code = refusal { try await it.chat.send("Pay five") }
        await work.began.wait()
        await it.assistant.close()
        await work.cancelled.wait()
        #expect(try await code == .closed)
    }

    @Test func aTaskThatIsAlreadyCancelledApprovesNothing() async throws {
        let it = try await Fixture(pay { _, _ in "Paid" }.needsApproval())
        let card = try await it.card()
        let approving = Task {
            withUnsafeCurrentTask { $0?.cancel() }
            return try await it.chat.submit(card.id, .approve())
        }
        await #expect(throws: CancellationError.self) { try await approving.value }
        #expect(try await it.chat.snapshot().cards == [card])
    }

    @Test func cancellingAReaderEndsItsLoopAndLeavesTheTurnAlone() async throws {
        let it = try await Fixture(pay { _, _ in "Paid" }.needsApproval())
        let card = try await it.card()
        let reading = Task { for try await _ in it.chat.snapshots { work.began.fire() } }
        await work.began.wait()
        reading.cancel()
        try await reading.value
        #expect(try await it.chat.submit(card.id, .approve()).text == "Paid")
    }
}
