// Keeps a snapshot up to date. What an edit leaves alone stays the same object, so a UI can skip it.

package countersign

internal fun Snapshot?.edited(edit: Edit): Snapshot {
    if (edit is Edit.Whole) return edit.snapshot
    checkNotNull(this) { "a subscription begins with a whole snapshot" }
    return when (edit) {
        is Edit.Text -> copy(
            messages = messages.changed(edit.message) { it: Message.Assistant ->
                it.copy(content = it.content.orEmpty() + edit.delta)
            },
            parts = parts.changed(edit.part) { it: Part.Text -> it.copy(text = it.text + edit.delta) },
            turn = turn.copy(text = turn.text + edit.delta),
        )

        is Edit.Reasoning -> copy(
            messages = messages.changed(edit.message) { it: Message.Reasoning ->
                it.copy(content = it.content + edit.delta)
            },
            parts = parts.changed(edit.part) { it: Part.Reasoning -> it.copy(text = it.text + edit.delta) },
        )

        is Edit.Arguments -> copy(
            messages = messages.changed(edit.message) { it: Message.Assistant -> it.continued(edit) },
            parts = parts.changed(edit.part) { it: Part.Call -> it.copy(arguments = edit.arguments ?: it.arguments) },
        )

        is Edit.Messages -> copy(messages = messages.spliced(edit.at, edit.remove, edit.insert))

        is Edit.Parts -> copy(parts = parts.spliced(edit.at, edit.remove, edit.insert))

        is Edit.State -> copy(state = edit.state)

        is Edit.Rest -> edit.snapshot.copy(messages = messages, parts = parts, state = state)
    }
}

private fun Message.Assistant.continued(edit: Edit.Arguments): Message.Assistant = copy(
    toolCalls = toolCalls?.changed(edit.call) { it: ToolCall ->
        it.copy(function = it.function.copy(arguments = it.function.arguments + edit.delta))
    },
)

private inline fun <T, reified Item : T> List<T>.changed(at: Int, change: (Item) -> Item): List<T> =
    toMutableList().also { it[at] = change(it[at] as Item) }

private fun <T> List<T>.spliced(at: Int, remove: Int, insert: List<T>): List<T> =
    subList(0, at) + insert + subList(at + remove, size)
