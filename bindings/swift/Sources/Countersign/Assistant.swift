import CountersignNative
import Foundation

/// What answers an assistant's threads.
package enum Backend: Sendable {
    case source(Source)
    case model(any Model)
    case connection(any Connection)
}

/// A model, its tools, and the threads that are stored in one folder.
///
/// It lives as long as it, or one of its chats or feeds, is held. Letting go of it is like ``close()``.
public final class Assistant: Sendable {
    package let native: NativeAssistant

    /// Opens the store in `home`, with a model or an agent that the library has built in.
    public static func open(
        home: URL, source: Source, tools: [Tool] = [], settings: Settings = Settings()
    ) async throws -> Assistant {
        try await Assistant(home: home, backend: .source(source), tools: tools, settings: settings)
    }

    /// Opens the store in `home`, with a model of your own.
    public static func open(
        home: URL, model: some Model, tools: [Tool] = [], settings: Settings = Settings()
    ) async throws -> Assistant {
        try await Assistant(home: home, backend: .model(model), tools: tools, settings: settings)
    }

    /// Opens the store in `home`, with your own transport to an agent.
    public static func open(
        home: URL, connection: some Connection, tools: [Tool] = [], settings: Settings = Settings()
    ) async throws -> Assistant {
        try await Assistant(
            home: home, backend: .connection(connection), tools: tools, settings: settings)
    }

    /// With `clock`, time starts at that many milliseconds since 1970, and passes only when told to.
    package init(
        home: URL, backend: Backend, tools: [Tool], settings: Settings, clock: Int64? = nil
    ) async throws {
        guard home.isFileURL else {
            let advice = "Make the URL with URL(fileURLWithPath:)."
            throw CountersignError(
                code: .invalidOptions, message: "The home \(home) is not a folder. \(advice)")
        }
        var setup = Setup(
            home: home.path, tools: tools.map(\.info), settings: settings, clock: clock)
        switch backend {
        case .source(let source): setup.source = source
        case .model(let model):
            setup.model = ModelInfo(
                onDevice: model.onDevice, identity: model.identity, name: model.name,
                promptLimit: model.promptLimit)
        case .connection(let agent):
            setup.connection = ConnectionInfo(identity: agent.identity, model: agent.model)
        }
        do {
            native = try NativeAssistant(
                setup: setup.jsonValue.description,
                callbacks: Callbacks(tools: tools, backend: backend))
        } catch {
            throw translated(error)
        }
        try await native.opened().done()
    }

    /// Opens the thread with this id, and makes it if there is none.
    public func chat(_ id: String) async throws -> Chat {
        try await native.openThread(thread: id).done()
        return Chat(id: id, assistant: self)
    }

    /// Makes a thread with a new id.
    public func create() async throws -> Chat {
        try await Chat(id: value(of: .create), assistant: self)
    }

    /// The stored threads, each with its open cards.
    public func list() async throws -> [ThreadInfo] { try await value(of: .list) }

    /// The threads that contain this text.
    public func search(_ text: String) async throws -> [ThreadInfo] {
        try await value(of: .search(text))
    }

    /// The list of threads, and then each change to it.
    public var changes: Feed<ThreadsUpdate> { Feed { self.native.changes() } }

    /// Deletes a thread permanently.
    public func delete(_ thread: String) async throws { try await execute(.delete(thread: thread)) }

    /// What people have allowed always.
    public func grants() async throws -> [GrantInfo] { try await value(of: .grants) }

    /// Takes a grant back.
    public func revoke(_ grant: String) async throws { try await execute(.revoke(grant: grant)) }

    /// Carries out any command.
    @discardableResult
    public func execute(_ command: ThreadsCommand) async throws -> Answer {
        try await Answer(json: answer(to: command))
    }

    /// Downloads and loads the in-process model now, instead of at its first run.
    public func loadModel() async throws { try await native.loadModel().done() }

    /// How the in-process model's download and loading are going.
    public var modelProgress: Feed<ModelProgress> { Feed { self.native.modelProgress() } }

    /// Waits until no run or tool is at work, saves what the model has read, and frees its memory.
    /// Feeds stay open, and any later command takes its thread up again.
    public func enterBackground() async throws { try await native.enterBackground().done() }

    /// Takes the open threads up again.
    public func enterForeground() async throws { try await native.enterForeground().done() }

    /// Waits for runs and tools, and then ends the assistant. A running tool's question is dismissed, and
    /// other cards stay in the store.
    public func shutDown() async throws { try await native.shutDown().done() }

    /// Ends the assistant at once, as a crash would. A tool that is running has an unknown outcome.
    public func close() async {
        // It waits even in a cancelled task, so that the store is free when this returns.
        _ = try? await native.abort().answer()
    }

    func value<Value: JSONRepresentable>(of command: ThreadsCommand) async throws -> Value {
        try await answer(to: command).required("value")
    }

    private func answer(to command: ThreadsCommand) async throws -> JSON {
        // A request starts as it is made, so cancelling it afterwards could be too late for an approval.
        try Task.checkCancellation()
        return try await native.execute(command: command.jsonValue.description).json()
    }
}
