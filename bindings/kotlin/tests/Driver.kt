// The driver for `countersign test --client`, as in spec/drivers.md.

package tests

import countersign.Assistant
import countersign.Command
import countersign.Connection
import countersign.Content
import countersign.CountersignException
import countersign.Decision
import countersign.Event
import countersign.Json
import countersign.LineKind
import countersign.Message
import countersign.PreviewLine
import countersign.Scope
import countersign.Settings
import countersign.Snapshot
import countersign.Source
import countersign.Status
import countersign.Submission
import countersign.ThreadsCommand
import countersign.Tool
import countersign.ToolContext
import countersign.ToolPreview
import countersign.Update
import countersign.await
import countersign.ffi.NativeFeed
import countersign.ffi.NativePending
import countersign.translatingErrors
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import java.io.File
import java.net.HttpURLConnection
import java.net.URI
import java.util.concurrent.CopyOnWriteArrayList
import kotlin.time.Duration.Companion.milliseconds

private const val FEATURES = "tools policy expiryMs runLimit protobuf history peerVersion needsApproval target " +
    "preview timeoutMs manual approve always edit deny cancel answer together stop retry wait restart regenerate " +
    "rewrite switch enqueue withdraw crlf"

/** Its argument is a folder for the stores. */
object Driver {
    @JvmStatic
    fun main(arguments: Array<String>): Unit = runBlocking {
        val output = System.out.bufferedWriter()
        val say = { line: Json -> output.apply { appendLine("$line") }.flush() }
        say(Json.of("protocol" to 1, "features" to FEATURES.split(" ")))
        var case: Case? = null
        var cases = 0
        for (line in System.`in`.bufferedReader().lineSequence()) {
            val command = Json.parse(line)
            if (command["do"].string == "open") {
                case?.crash()
                case = Case(File(arguments[0], "${ProcessHandle.current().pid()}-${cases++}"))
            }
            say(checkNotNull(case).obey(command))
        }
    }
}

private class Case(val home: File) {
    var clock = System.currentTimeMillis()
    val executions = CopyOnWriteArrayList<Json>()
    val events = mutableListOf<Event>()
    val errors = mutableListOf<String>()
    val warnings = mutableListOf<String>()

    var assistant: Assistant? = null
    val native get() = checkNotNull(assistant).native
    lateinit var thread: String
    lateinit var updates: NativeFeed

    /** Dropping one would cancel it. */
    val commands = mutableListOf<NativePending>()

    suspend fun obey(command: Json): Json {
        when (command["do"].string) {
            "open", "restart" -> open(command["url"].string, command["thread"].string, command["client"].members)

            "look" -> {}

            else -> {
                command.members["ms"]?.let {
                    clock += it.long
                    native.advanceClock(it.long.toULong()).await()
                }
                commands += native.execute("${ThreadsCommand.Thread(thread, translate(command, snapshot())).toJson()}")
            }
        }
        return observe()
    }

    suspend fun crash() {
        assistant?.native?.abort()?.await()
        commands.clear()
    }

    suspend fun open(url: String, id: String, client: Map<String, Json>) {
        crash()
        val settings = Settings(
            expiryMs = client["expiryMs"]?.long,
            history = client["history"]?.items,
            peerVersion = client["peerVersion"]?.string,
            rules = client["policy"]?.items,
            runLimit = client["runLimit"]?.int,
        )
        val tools = client["tools"]?.items.orEmpty().map { tool(it.members) }
        // The built-in connection always has an identity.
        val agent = client["identity"]?.let { Source.Agent(url, protobuf = client["protobuf"]?.boolean) }
        val connection = if (agent == null) sse(url) else null
        assistant = Assistant.open(home, tools, settings, agent, connection = connection, clock = clock)
        thread = checkNotNull(assistant).chat(id).id
        updates = native.updates(thread)
    }

    fun tool(written: Map<String, Json>): Tool {
        val name = written.getValue("name").string
        val run: suspend ToolContext.(Json) -> Any? = {
            executions += Json.of("tool" to name, "arguments" to it)
            if (written["hangs"]?.boolean == true) awaitCancellation()
            written["returns"] ?: error(written.getValue("throws").string)
        }
        val preview = written["preview"]?.let { ToolPreview(listOf(PreviewLine(LineKind.NOTE, it.string))) }
        return Tool(
            name,
            written.getValue("description").string,
            written.getValue("parameters"),
            needsApproval = written["needsApproval"]?.boolean == true,
            preview = preview?.let { { preview } },
            target = written["target"]?.string,
            timeout = written["timeoutMs"]?.long?.milliseconds,
            run = run.takeUnless { written["manual"]?.boolean == true },
        )
    }

    suspend fun snapshot(): Snapshot = native.snapshot(thread).await(Snapshot::fromJson)

    suspend fun observe(): Json {
        val snapshot = snapshot()
        Json.parse(updates.take()).items.map(Update::fromJson).forEach(::note)
        val prompts = snapshot.turn.interrupts.map {
            val about = mapOf("tool" to it.tool, "arguments" to it.arguments)
            mapOf("id" to it.id, "kind" to it.kind, "remote" to it.remote, "grantable" to it.grantable) + about
        }
        return Json.of(
            "status" to snapshot.turn.status.toJson()["status"],
            "messages" to snapshot.messages,
            "state" to snapshot.state,
            "queue" to snapshot.queue.map { it.content },
            "prompts" to prompts,
            "executions" to executions,
            "events" to events,
            "errors" to errors,
            "warnings" to warnings,
            "refused" to commands.lastOrNull()?.let { refusal(it) },
        )
    }

    /** Requests are served in order, so after a snapshot any refusal is there without waiting. */
    suspend fun refusal(command: NativePending): String? = coroutineScope {
        var refusal: CountersignException? = null
        launch(start = CoroutineStart.UNDISPATCHED) {
            refusal = runCatching { translatingErrors { command.answer() } }.exceptionOrNull() as? CountersignException
        }.cancel()
        refusal?.code?.id
    }

    fun note(update: Update) {
        when (update) {
            is Update.Event -> {
                events += update.value
                (update.value as? Event.RunError)?.let { errors += it.message }
            }

            is Update.Status -> (update.value as? Status.Failed)?.let { errors += it.error.message }

            is Update.Warning -> warnings += update.value.message

            else -> {}
        }
    }
}

private fun translate(step: Json, thread: Snapshot): Command = when (step["do"].string) {
    "send" -> Command.Send(Content.Text(step["text"].string))

    "enqueue" -> Command.Enqueue(Content.Text(step["text"].string))

    "rewrite" -> {
        val message = thread.messages.filterIsInstance<Message.User>()[step["message"].int]
        Command.Edit(message.id, Content.Text(step["text"].string))
    }

    "withdraw" -> Command.Withdraw(thread.queue[step["message"].int].id)

    "regenerate" -> Command.Regenerate()

    "switch" -> Command.SwitchBranch(step["branch"].int)

    "stop" -> Command.Stop

    "retry" -> Command.Retry

    "wait" -> Command.Settled

    "together" -> Command.SubmitAll(step["decisions"].items.map { Submission(it["prompt"].string, decision(it)) })

    else -> Command.Submit(step["prompt"].string, decision(step))
}

private fun decision(step: Json): Decision = when (step["do"].string) {
    "approve" -> Decision.Approve(always = step.members["always"]?.members?.let(::scope))
    "edit" -> Decision.Edit(step["arguments"])
    "deny" -> Decision.Deny(reason = step["reason"].string)
    "cancel" -> Decision.Cancel()
    else -> Decision.Answer(step["value"])
}

private fun scope(always: Map<String, Json>) = Scope(
    condition = always["condition"]?.members,
    everywhere = always["forGood"]?.boolean,
    exactArguments = always["exactArguments"]?.boolean,
)

/** Enough of SSE for the scenarios, whose framing is plain. */
private fun sse(url: String) = Connection { input ->
    flow {
        val http = URI(url).toURL().openConnection() as HttpURLConnection
        http.doOutput = true
        http.setRequestProperty("Content-Type", "application/json")
        http.setRequestProperty("Accept", "text/event-stream")
        val body = "${input.toJson()}".toByteArray()
        // Otherwise Java sends a request again when its connection breaks.
        http.setFixedLengthStreamingMode(body.size)
        http.outputStream.use { it.write(body) }
        http.inputStream.bufferedReader().useLines { lines ->
            for (line in lines) if (line.startsWith("data:")) emit(Json.parse(line.removePrefix("data:")))
        }
    }
}
