import Countersign
import Foundation
import Support
import Testing

/// An assistant in a folder of its own, with one open thread.
struct Fixture {
    let home: URL
    let assistant: Assistant
    let chat: Chat

    init(_ tools: Tool..., model: Scripted = .payer(), in folder: URL? = nil) async throws {
        home = try folder ?? newFolder()
        assistant = try await Assistant.open(home: home, model: model, tools: tools)
        chat = try await assistant.chat("thread")
    }

    /// Sends a message, and gives the card that it leads to.
    func card() async throws -> Card {
        try await chat.send("Pay five")
        return try #require(await chat.snapshot().cards.first)
    }

    /// How the thread's first call ended.
    func result() async throws -> CallResult? {
        try await chat.snapshot().parts.compactMap {
            if case .call(let it) = $0 { it.result } else { nil }
        }.first
    }
}

/// Something that happens once, which a test can wait for.
struct Signal {
    private let channel = AsyncStream<Void>.makeStream()

    func fire() { channel.continuation.finish() }

    func wait() async { for await _ in channel.stream {} }
}

/// Work that hangs until it is cancelled, and says when it has begun and ended.
struct Hanging {
    let began = Signal()
    let cancelled = Signal()

    func run() async throws -> Never {
        began.fire()
        defer { cancelled.fire() }
        try await hang()
    }
}

struct Trouble: LocalizedError {
    var errorDescription: String? { "the line is down" }
}

/// The code with which `work` is refused.
func refusal<Value>(of work: () async throws -> Value) async throws -> ErrorCode? {
    do {
        _ = try await work()
        return nil
    } catch let error as CountersignError {
        return error.code
    }
}
