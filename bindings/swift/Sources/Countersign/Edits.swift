extension Snapshot {
    /// The snapshot after a batch of edits. The first edit of a subscription is a whole snapshot.
    static func after(_ edits: [JSON], to earlier: Snapshot?) throws -> Snapshot? {
        var snapshot = earlier
        for json in edits {
            let edit = try Edit(json: json)
            if case .whole(let whole) = edit {
                snapshot = whole.snapshot
            } else if snapshot?.apply(edit) != true {
                throw json.isNot("an edit that fits the snapshot")
            }
        }
        return snapshot
    }

    /// Whether it fitted.
    private mutating func apply(_ edit: Edit) -> Bool {
        switch edit {
        case .whole(let edit): self = edit.snapshot
        case .text(let edit):
            guard case .assistant(var message) = messages[safe: edit.message],
                case .text(var part) = parts[safe: edit.part]
            else { return false }
            message.content = (message.content ?? "") + edit.delta
            part.text += edit.delta
            turn.text += edit.delta
            (messages[edit.message], parts[edit.part]) = (.assistant(message), .text(part))
        case .reasoning(let edit):
            guard case .reasoning(var message) = messages[safe: edit.message],
                case .reasoning(var part) = parts[safe: edit.part]
            else { return false }
            message.content += edit.delta
            part.text += edit.delta
            (messages[edit.message], parts[edit.part]) = (.reasoning(message), .reasoning(part))
        case .arguments(let edit):
            guard case .assistant(var message) = messages[safe: edit.message],
                message.toolCalls?[safe: edit.call] != nil,
                case .call(var part) = parts[safe: edit.part]
            else { return false }
            message.toolCalls?[edit.call].function.arguments += edit.delta
            part.arguments = edit.arguments ?? part.arguments
            (messages[edit.message], parts[edit.part]) = (.assistant(message), .call(part))
        case .messages(let edit): return messages.splice(edit.at, edit.remove, edit.insert)
        case .parts(let edit): return parts.splice(edit.at, edit.remove, edit.insert)
        case .state(let edit): state = edit.state
        case .rest(let edit):
            var rest = edit.snapshot
            (rest.messages, rest.parts, rest.state) = (messages, parts, state)
            self = rest
        }
        return true
    }
}

extension Array {
    fileprivate subscript(safe index: Int) -> Element? {
        indices.contains(index) ? self[index] : nil
    }

    fileprivate mutating func splice(_ at: Int, _ remove: Int, _ insert: Self) -> Bool {
        guard at + remove <= count else { return false }
        replaceSubrange(at..<at + remove, with: insert)
        return true
    }
}
