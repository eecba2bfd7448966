// A chat in the terminal, with one tool that needs approval. Kill it at a question, and it asks again when it starts.

package example

import countersign.ArgumentValue
import countersign.Assistant
import countersign.Card
import countersign.Chat
import countersign.Decision
import countersign.Json
import countersign.Source
import countersign.Status
import countersign.Tool
import countersign.Turn
import kotlinx.coroutines.runBlocking
import java.io.File

fun main(arguments: Array<String>): Unit = runBlocking {
    require(arguments.size in 1..2) { "give a folder for the chat, and perhaps a model" }
    val home = File(arguments[0])
    val schema = """{"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]}"""
    val add = Tool("add_item", "Add an item to the shopping list", Json.parse(schema), needsApproval = true) {
        File(home, "list.txt").appendText(it["item"].string + "\n")
        "Added"
    }
    val assistant = Assistant.open(home, Source.Local(arguments.getOrNull(1)), listOf(add))
    converse(assistant.chat("shopping"))
    assistant.shutDown()
}

suspend fun converse(chat: Chat, read: () -> String? = ::readlnOrNull, show: (String) -> Unit = ::print) {
    while (true) {
        val card = chat.snapshot().cards.firstOrNull()
        show(card?.let(::question) ?: "> ")
        val line = read() ?: return
        val decision = if (line == "y") Decision.Approve() else Decision.Deny()
        show(reply(if (card == null) chat.send(line) else chat.submit(card.id, decision)) + "\n")
    }
}

// A card's text has its hidden characters named already, so it is safe to print.
private fun question(card: Card): String {
    val arguments = card.arguments.orEmpty().joinToString("") { "  ${it.name}: ${it.value.shown()}\n" }
    return "${card.title}\n$arguments${card.question} [y/n] "
}

private fun ArgumentValue.shown(): String = when (this) {
    is ArgumentValue.Text -> text.toString()
    is ArgumentValue.Lines -> lines.joinToString("\n    ")
    is ArgumentValue.Json -> json
}

// A reply is as the model wrote it, and could hold a terminal's escapes.
private fun reply(turn: Turn): String =
    ((turn.status as? Status.Failed)?.error?.message ?: turn.text).filter { it == '\n' || !it.isISOControl() }
