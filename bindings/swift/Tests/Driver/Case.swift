import Countersign
import CountersignNative
import Foundation
import Support

struct Mistake: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}

/// One case, with all that outlasts a restart.
@MainActor
final class Case {
    private let isBuiltIn: Bool
    private let home: URL
    private var clock = Int64(Date().timeIntervalSince1970 * 1000)
    private let executions = Locked<[JSON]>([])
    private var (events, errors, warnings) = ([JSON](), [String](), [String]())

    private var client: (assistant: Assistant, chat: Chat, updates: NativeFeed)?
    /// The latest command.
    private var latest: (task: Task<Void, Never>, refusal: Locked<ErrorCode?>)?

    init(isBuiltIn: Bool) throws {
        self.isBuiltIn = isBuiltIn
        home = try newFolder()
    }

    func crash() async { await client?.assistant.close() }

    func obey(_ command: JSON) async throws -> JSON {
        let verb: String = try command.required("do")
        if verb == "open" || verb == "restart" { try await open(command) }
        guard let (assistant, chat, updates) = client else { throw Mistake("No client is open.") }
        if verb == "wait" {
            let milliseconds: Int64 = try command.required("ms")
            clock += milliseconds
            try await assistant.native.advanceClock(milliseconds: UInt64(milliseconds)).done()
        }
        if !["open", "restart", "look"].contains(verb) {
            let translated = try await translate(command, for: chat.snapshot())
            start(.thread(thread: chat.id, command: translated), on: assistant)
        }

        let snapshot = try await chat.snapshot()
        // Once nothing runs, the command has its answer. Until then, the test keeps looking.
        if snapshot.turn.status != .running { await latest?.task.value }
        try await [Update](json: JSON(parsing: updates.take())).forEach(note)
        return report(snapshot)
    }

    private func open(_ command: JSON) async throws {
        await crash()
        let (url, client): (String, JSON) = try (
            command.required("url"), command.required("client")
        )
        let isRemote = try isBuiltIn || client.optional("identity") as String? != nil
        let assistant = try await Assistant(
            home: home,
            backend: isRemote
                ? .source(.agent(url: url, protobuf: client["protobuf"]?.boolValue))
                : .connection(Posting(url: url)),
            tools: (client["tools"]?.arrayValue ?? []).map { try tool($0, executions) },
            settings: settings(client), clock: clock)
        let chat = try await assistant.chat(command.required("thread"))
        self.client = (assistant, chat, assistant.native.updates(thread: chat.id))
        latest = nil
    }

    /// Starts it before this returns, which `Task { execute() }` would not, so that the next snapshot follows it.
    private func start(_ command: ThreadsCommand, on assistant: Assistant) {
        let pending = assistant.native.execute(command: command.jsonValue.description)
        let refusal = Locked<ErrorCode?>(nil)
        let task = Task {
            do {
                try await pending.done()
            } catch {
                refusal.change { $0 = (error as? CountersignError)?.code ?? .other }
            }
        }
        latest = (task, refusal)
    }

    private func note(_ update: Update) {
        switch update {
        case .event(let event):
            events.append(event.jsonValue)
            if case .runError(let error) = event { errors.append(error.message) }
        case .status(.failed(let error)): errors.append(error.message)
        case .warning(let warning): warnings.append(warning.message)
        default: break
        }
    }

    private func report(_ snapshot: Snapshot) -> JSON {
        let prompts = snapshot.turn.interrupts.map {
            JSON.present([
                ("id", $0.id.jsonValue), ("kind", $0.kind.jsonValue), ("tool", $0.tool?.jsonValue),
                ("arguments", $0.arguments), ("remote", .bool($0.remote)),
                ("grantable", .bool($0.grantable)),
            ])
        }
        return .present([
            ("status", snapshot.turn.status.jsonValue["status"]),
            ("messages", snapshot.messages.jsonValue),
            ("state", snapshot.state),
            ("events", .array(events)),
            ("errors", errors.jsonValue),
            ("warnings", warnings.jsonValue),
            ("prompts", .array(prompts)),
            ("executions", .array(executions.value)),
            ("queue", snapshot.queue.map(\.content).jsonValue),
            ("refused", latest?.refusal.value?.jsonValue),
        ])
    }
}
