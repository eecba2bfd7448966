// A scenario's settings and steps in this package's types.

import Countersign
import Support

func settings(_ client: JSON) throws -> Settings {
    try Settings(
        expiryMs: client.optional("expiryMs"), history: client.optional("history"),
        peerVersion: client.optional("peerVersion"), rules: client.optional("policy"),
        runLimit: client.optional("runLimit"))
}

func tool(_ written: JSON, _ executions: Locked<[JSON]>) throws -> Tool {
    let (name, description): (String, String) = try (
        written.required("name"), written.required("description")
    )
    let schema: JSON = try written.required("parameters")
    var tool = Tool(name, description: description, schema: schema) { arguments, _ in
        executions.change { $0.append(["tool": .string(name), "arguments": arguments]) }
        if written["hangs"] == true { try await hang() }
        guard let result = written["returns"] else {
            throw Mistake(written["throws"]?.stringValue ?? "")
        }
        return result
    }
    if written["manual"] == true { tool = Tool(name, description: description, schema: schema) }
    if written["needsApproval"] == true { tool = tool.needsApproval() }
    if let target = written["target"]?.stringValue { tool = tool.target(target) }
    if let limit = written["timeoutMs"]?.intValue { tool = tool.timeout(.milliseconds(limit)) }
    if let text = written["preview"]?.stringValue {
        tool = tool.preview { _ in ToolPreview(lines: [PreviewLine(kind: .note, text: text)]) }
    }
    return tool
}

func translate(_ step: JSON, for thread: Snapshot) throws -> Command {
    switch try step.required("do") as String {
    case "send": return try .send(content: step.required("text"))
    case "regenerate": return .regenerate()
    case "rewrite":
        let own = thread.messages.compactMap { if case .user(let it) = $0 { it.id } else { nil } }
        return try .edit(
            message: own[step.required("message") as Int], content: step.required("text"))
    case "switch": return try .switchBranch(branch: step.required("branch"))
    case "enqueue": return try .enqueue(content: step.required("text"))
    case "withdraw": return try .withdraw(message: thread.queue[step.required("message") as Int].id)
    case "stop": return .stop
    case "retry": return .retry
    case "wait": return .settled
    default:
        return try .submitAll(decisions: (step.optional("decisions") ?? [step]).map(submission))
    }
}

private func submission(_ step: JSON) throws -> Submission {
    let decision: Decision =
        switch try step.required("do") as String {
        case "approve": try .approve(always: step.optional("always").map(scope))
        case "edit": try .edit(arguments: step.required("arguments"))
        case "deny": try .deny(reason: step.optional("reason"))
        case "cancel": .cancel()
        case "answer": try .answer(value: step.required("value"))
        default: throw Mistake("No step is like \(step).")
        }
    return try Submission(id: step.required("prompt"), decision: decision)
}

private func scope(_ always: JSON) throws -> Scope {
    try Scope(
        condition: always.optional("condition"), everywhere: always.optional("forGood"),
        exactArguments: always.optional("exactArguments"))
}
