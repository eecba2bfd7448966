import CountersignNative

/// One thread of an ``Assistant``.
///
/// A method that runs the model returns once the turn has ended, or waits for a person. Cancelling
/// its task stops the turn.
public struct Chat: Sendable, Identifiable {
    /// The thread's id, by which ``Assistant/chat(_:)`` opens it again.
    public let id: String
    let assistant: Assistant

    /// Sends the person's message.
    @discardableResult
    public func send(_ text: String) async throws -> Turn {
        try await execute(.send(content: .text(text)))
    }

    /// Decides the card with this id.
    @discardableResult
    public func submit(_ card: String, _ decision: Decision) async throws -> Turn {
        try await execute(.submit(id: card, decision: decision))
    }

    /// Stops the turn.
    @discardableResult
    public func stop() async throws -> Turn { try await execute(.stop) }

    /// Carries on a turn that failed.
    @discardableResult
    public func retry() async throws -> Turn { try await execute(.retry) }

    /// Carries on whatever a restart cut off.
    @discardableResult
    public func resume() async throws -> Turn { try await execute(.resume) }

    /// Answers again, on a new branch: the latest turn, or else the one with this message.
    @discardableResult
    public func regenerate(message: String? = nil) async throws -> Turn {
        try await execute(.regenerate(message: message))
    }

    /// Queues a message, to be sent when the turn has ended.
    @discardableResult
    public func enqueue(_ text: String) async throws -> Turn {
        try await execute(.enqueue(content: .text(text)))
    }

    /// Gives the thread a title.
    public func rename(_ title: String) async throws { try await execute(.rename(title: title)) }

    /// Carries out any command, and gives the turn as it then stands.
    @discardableResult
    public func execute(_ command: Command) async throws -> Turn {
        let answer = try await assistant.execute(.thread(thread: id, command: command))
        if case .turn(let turn) = answer { return turn }
        return try await snapshot().turn
    }

    /// Every call that was proposed, with who decided it and how it ended.
    public func audit() async throws -> [AuditEntry] {
        try await assistant.value(of: .audit(thread: id))
    }

    /// The whole thread as it is now.
    public func snapshot() async throws -> Snapshot {
        try await Snapshot(json: assistant.native.snapshot(thread: id).json())
    }

    /// The thread as it is now, and again after each change. A slow reader gets fewer, later ones.
    public var snapshots: Feed<Snapshot> {
        Feed(
            begin: { assistant.native.subscribe(thread: id) },
            read: { edits, latest in try Snapshot.after(edits, to: latest).map { [$0] } ?? [] })
    }

    /// What happens from now on: AG-UI events, questions, tools' progress, notices and warnings.
    public var updates: Feed<Update> { Feed { assistant.native.updates(thread: id) } }

    /// Frees the thread's memory, and ends its feeds. It stays in the store.
    public func close() async throws { try await assistant.execute(.close(thread: id)) }
}
