import Countersign
import Foundation
import Support
import Testing

private struct Relay: Connection {
    let lines: [String]
    let error: (any Error)?

    func connect(_ input: RunAgentInput) -> AsyncThrowingStream<String, any Error> {
        AsyncThrowingStream { events in
            events.yield(
                Event.runStarted(.init(threadId: input.threadId, runId: input.runId)).jsonValue
                    .description)
            for line in lines { events.yield(line) }
            events.finish(throwing: error)
        }
    }
}

private enum Plain: Error { case overdrawn(by: Int) }

private func failure(_ turn: Turn) throws -> Failure {
    try #require({ if case .failed(let error) = turn.status { error } else { nil } }() as Failure?)
}

@Suite(.timeLimit(.minutes(5))) struct Failures {
    @Test(arguments: [
        (Trouble() as any Error, CallResult.failed(error: "the line is down")),
        (Plain.overdrawn(by: 3), .failed(error: "overdrawn(by: 3)")),
        (OutcomeUnknown("no receipt"), .unknown(cause: .tool, reason: "no receipt")),
        (
            CancellationError(),
            .unknown(cause: .tool, reason: "the tool was cancelled before it finished")
        ),
    ])
    func whatAToolThrowsIsItsResult(error: any Error, result: CallResult) async throws {
        let it = try await Fixture(pay { _, _ in throw error })
        #expect(try await it.chat.send("Pay five").status == .idle)
        let ended = try await it.result()
        #expect(ended == result)
    }

    @Test func argumentsThatDoNotDecodeFailTheCallBeforeItsBody() async throws {
        struct Payment: Decodable { let n: String }
        let tool = Tool("pay", description: "Pays.", schema: ["type": "object"]) {
            (payment: Payment, _) in payment.n
        }
        let it = try await Fixture(tool)
        #expect(try await it.chat.send("Pay five").calls.map(\.outcome) == [.failed])
    }

    @Test func aConditionThatThrowsAsksAndAQuestionThatThrowsIsThePlainOne() async throws {
        let tool = pay { _, _ in "Paid" }.needsApproval { _ in throw Trouble() }.question { _ in
            throw Trouble()
        }
        #expect(try await Fixture(tool).card().question.description == "Run pay?")
    }

    @Test func aPreviewThatThrowsIsAWarningOnTheCard() async throws {
        let tool = pay { _, _ in "Paid" }.needsApproval().preview { _ in throw Trouble() }
        let lines = try await Fixture(tool).card().preview.map(\.text.description)
        #expect(lines == ["What this would do cannot be shown: the line is down"])
    }

    @Test func aModelThatThrowsFailsTheRunWhichCanBeRetried() async throws {
        let requests = Locked(0)
        let it = try await Fixture(
            model: Scripted { _ in
                requests.change { $0 += 1 }
                switch requests.value {
                case 1: throw Trouble()
                case 2: return stream(.text("Hel"), throwing: Trouble())
                default: return stream(.text("Hello"))
                }
            })
        #expect(try await failure(it.chat.send("Hi")).message.contains("the line is down"))
        #expect(try await failure(it.chat.retry()).message.contains("the line is down"))
        let turn = try await it.chat.retry()
        #expect(turn.status == .idle && turn.text.hasSuffix("Hello"))
    }

    @Test(
        arguments: [
            ([], Trouble(), FailureKind.connection), ([], nil, .truncated),
            (["{"], nil, .violation),
        ] as [([String], Trouble?, FailureKind)])
    func aConnectionThatGoesWrongFailsTheRun(lines: [String], error: Trouble?, kind: FailureKind)
        async throws
    {
        let home = try newFolder()
        let assistant = try await Assistant.open(
            home: home, connection: Relay(lines: lines, error: error))
        #expect(try await failure(assistant.create().send("Hi")).code == kind)
    }

    @Test func whatCannotBeOpenedIsATypedError() async throws {
        let (home, web) = (try newFolder(), try #require(URL(string: "https://example.com/data")))
        let model = Scripted.payer()
        let settings = Settings(rules: [["tool": "pay", "decision": "perhaps"]])
        #expect(
            try await refusal {
                try await Assistant.open(home: home, model: model, settings: settings)
            } == .invalidPolicy)
        #expect(
            try await refusal { try await Assistant.open(home: web, model: model) }
                == .invalidOptions)
    }

    @Test func aClosedAssistantRefusesEverything() async throws {
        let it = try await Fixture()
        try await it.assistant.shutDown()
        #expect(try await refusal { try await it.chat.send("Hi") } == .closed)
        #expect(try await refusal { for try await _ in it.chat.snapshots {} } == .closed)
    }

    @Test func aNegativeTimeoutIsRefused() async throws {
        let tool = pay { _, _ in "Paid" }.timeout(.seconds(-1))
        #expect(try await refusal { try await Fixture(tool) } == .invalidTool)
    }

    @Test func aResultKeepsTheTextOfItsNumbers() async throws {
        let exact = "[12345678901234567.89,123456789012345678901234]"
        let it = try await Fixture(pay { _, _ in try JSON(parsing: exact) })
        #expect(try await it.chat.send("Pay").calls.first?.result == exact)
    }
}
