/// A transport of your own to an AG-UI agent.
public protocol Connection: Sendable {
    /// Each event's JSON, as it came. The library parses and checks it.
    associatedtype Events: AsyncSequence where Events.Element == String

    /// Names the remote agent, which may have tools of its own. Nil means a plain model.
    var identity: String? { get }
    /// What its messages are labelled with.
    var model: String? { get }

    /// Starts a run. An error fails it, and the task is cancelled when the turn is stopped.
    func connect(_ input: RunAgentInput) async throws -> Events
}

extension Connection {
    /// None.
    public var identity: String? { nil }
    /// None.
    public var model: String? { nil }
}
