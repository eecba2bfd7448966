import CountersignNative

/// Runs the application's tools, model and connection when the library asks for them.
final class Callbacks: NativeCallbacks {
    private let tools: [Tool]
    private let backend: Backend

    init(tools: [Tool], backend: Backend) {
        self.tools = tools
        self.backend = backend
    }

    func start(job: NativeJob) {
        let work = Task { job.finish(ending: await self.ending(of: job).jsonValue.description) }
        Task {
            await job.over()
            work.cancel()
        }
    }

    func asks(tool name: String, arguments: String) throws -> Bool {
        try refusing { try part(\.asks, of: name)(JSON(parsing: arguments)) }
    }

    func question(tool name: String, arguments: String) throws -> String {
        try refusing { try part(\.makeQuestion, of: name)(JSON(parsing: arguments)) }
    }

    private func ending(of job: NativeJob) async -> Ending {
        do {
            switch (try Work(json: JSON(parsing: job.work())), backend) {
            case (.call(let call), _): return try await run(call, job)
            case (.preview(let call), _):
                return try await .previewed(
                    preview: part(\.makePreview, of: call.tool)(call.arguments))
            case (.generate(let work), .model(let model)): try await model.answer(work.request, job)
            case (.connect(let work), .connection(let agent)):
                try await agent.relay(work.input, job)
            default: return .failed(message: "This assistant has no such model or connection.")
            }
            return .done
        } catch {
            return .failed(message: message(of: error))
        }
    }

    private func run(_ call: Work.Call, _ job: NativeJob) async throws -> Ending {
        let body = try part(\.body, of: call.tool)
        let context = ToolContext(threadId: call.threadId, callId: call.callId, job: job)
        // Consent can lapse while this task waits for its turn.
        if let objection = job.objection() { return .failed(message: objection) }
        do {
            let result = try await body(call.arguments, context)
            // A cast alone would take any empty array for media.
            if type(of: result) == [ContentPart].self, let parts = result as? [ContentPart] {
                return .parts(parts)
            }
            return .returned(result.jsonValue.description)
        } catch let error as OutcomeUnknown {
            return .unknown(why: error.why)
        } catch is CancellationError {
            return .unknown(why: "the tool was cancelled before it finished")
        }
    }

    private func part<Part>(_ part: KeyPath<Tool, Part?>, of name: String) throws -> Part {
        // Swift's == would take two spellings of an accented name for one tool.
        guard
            let found = tools.first(where: { $0.info.name.utf8.elementsEqual(name.utf8) })?[
                keyPath: part]
        else { throw CountersignError(code: .other, message: "The tool \(name) cannot do that.") }
        return found
    }

    private func refusing<Value>(_ work: () throws -> Value) throws -> Value {
        do {
            return try work()
        } catch {
            throw NativeError.Refused(code: ErrorCode.other.rawValue, text: message(of: error))
        }
    }
}

extension Model {
    fileprivate func answer(_ request: ModelRequest, _ job: NativeJob) async throws {
        try await job.send(generate(request)) { $0.jsonValue.description }
    }
}

extension Connection {
    fileprivate func relay(_ input: RunAgentInput, _ job: NativeJob) async throws {
        try await job.send(connect(input)) { $0 }
    }
}
