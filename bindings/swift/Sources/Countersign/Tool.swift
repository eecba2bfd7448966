import CountersignNative

/// Something that a model may ask to have done.
public struct Tool: Sendable {
    /// Gives the result for the model: a string as text, `[ContentPart]` as media, and all else as JSON.
    public typealias Body<Arguments> =
        @Sendable (Arguments, ToolContext) async throws -> any JSONRepresentable

    var info: ToolInfo
    var body: Body<JSON>?
    var asks: (@Sendable (JSON) throws -> Bool)?
    var makeQuestion: (@Sendable (JSON) throws -> String)?
    var makePreview: (@Sendable (JSON) async throws -> ToolPreview)?

    /// A tool with no body. Its card asks for the result, which ``Decision/answer(value:always:previewed:)`` gives.
    public init(_ name: String, description: String, schema: JSON) {
        info = ToolInfo(
            name: name, description: description, schema: schema, approval: .never, manual: true,
            hasQuestion: false, hasPreview: false, readOnly: false)
    }

    /// A tool whose body gets the arguments as JSON, once they have passed the JSON Schema.
    public init(_ name: String, description: String, schema: JSON, body: @escaping Body<JSON>) {
        self.init(name, description: description, schema: schema)
        self.body = body
        info.manual = false
    }

    /// A tool whose body gets the arguments decoded. If they do not decode, the call fails.
    public init<Arguments: Decodable>(
        _ name: String, description: String, schema: JSON, body: @escaping Body<Arguments>
    ) {
        self.init(name, description: description, schema: schema) { (arguments: JSON, context) in
            try await body(arguments.decode(), context)
        }
    }

    /// Asks a person before each call, unless a rule or a grant decides.
    public func needsApproval() -> Tool { with { $0.info.approval = .always } }

    /// Asks if `condition` holds for the arguments, throws, or takes two seconds. The assistant waits for it.
    public func needsApproval(if condition: @escaping @Sendable (JSON) throws -> Bool) -> Tool {
        with { ($0.info.approval, $0.asks) = (.depends, condition) }
    }

    /// Words the card's question from the arguments. The assistant waits for it, for two seconds at most.
    public func question(_ make: @escaping @Sendable (JSON) throws -> String) -> Tool {
        with { ($0.info.hasQuestion, $0.makeQuestion) = (true, make) }
    }

    /// Shows on the card what the call would do. If that changes before it runs, the person is asked again.
    public func preview(_ make: @escaping @Sendable (JSON) async throws -> ToolPreview) -> Tool {
        with { ($0.info.hasPreview, $0.makePreview) = (true, make) }
    }

    /// Names what the tool acts on, such as an account. Consent for one target does not hold for another.
    public func target(_ target: String) -> Tool { with { $0.info.target = target } }

    /// Names this version of the tool's behaviour. Consent for one revision does not hold for another.
    public func revision(_ revision: String) -> Tool { with { $0.info.revision = revision } }

    /// Cancels the body after this long. The call's outcome is then unknown.
    public func timeout(_ limit: Duration) -> Tool {
        let milliseconds = (limit / .milliseconds(1)).rounded(.up)
        return with { $0.info.timeoutMs = Int64(min(max(milliseconds, -1), 0x1p53)) }
    }

    /// Says that the tool changes nothing.
    public func readOnly() -> Tool { with { $0.info.readOnly = true } }

    private func with(_ change: (inout Tool) -> Void) -> Tool {
        var tool = self
        change(&tool)
        return tool
    }
}

/// The call that a tool's body is running for.
public struct ToolContext: Sendable {
    /// The thread in which it was proposed.
    public let threadId: String
    /// The call's id, for an idempotency key.
    public let callId: String
    let job: NativeJob

    /// Tells the application how the call is going. The model does not see it.
    public func progress(_ text: String) { job.progress(text: text) }

    /// Puts a card before the person, and waits for their reply.
    public func ask(_ inquiry: Inquiry) async throws -> Reply {
        try await Reply(json: job.ask(inquiry: inquiry.jsonValue.description).json())
    }
}
