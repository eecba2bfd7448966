package countersign

import countersign.ffi.NativeCallbacks
import countersign.ffi.NativeJob
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.launch

private const val BATCH_SIZE = 1024

/** Runs the application's tools, model and connection when the native library asks. */
internal class Callbacks(tools: List<Tool>, private val model: Model?, private val connection: Connection?) :
    NativeCallbacks {
    private val tools = tools.associateBy { it.name }

    // A tool may block. Each job ends when the library lets go of it, so nothing else has to cancel this scope.
    private val scope = CoroutineScope(SupervisorJob() + Dispatchers.IO)

    override fun asks(tool: String, arguments: String): Boolean =
        checkNotNull(tools.getValue(tool).needsApprovalIf)(Json.parse(arguments))

    override fun question(tool: String, arguments: String): String =
        checkNotNull(tools.getValue(tool).question)(Json.parse(arguments)).wellFormed()

    override fun start(job: NativeJob) {
        val serving = scope.launch {
            val working = launch { job.finish(ending(job).toJson().toString()) }
            job.over()
            working.cancel()
        }
        serving.invokeOnCompletion { job.close() }
    }

    private suspend fun ending(job: NativeJob): Ending = try {
        when (val work = Work.fromJson(Json.parse(job.work()))) {
            is Work.Call -> call(job, work)
            is Work.Preview -> Ending.Previewed(checkNotNull(tools.getValue(work.tool).preview)(work.arguments))
            is Work.Generate -> send(job, checkNotNull(model).generate(work.request))
            is Work.Connect -> send(job, checkNotNull(connection).connect(work.input))
        }
    } catch (thrown: Throwable) {
        // An error that merely wraps an unknown outcome does not make it a plain failure.
        val unknown = generateSequence(thrown) { it.cause }.take(32).filterIsInstance<OutcomeUnknown>().firstOrNull()
        when {
            unknown != null -> Ending.Unknown(unknown.why)
            thrown is CancellationException -> Ending.Unknown("it was cancelled: ${thrown.message}")
            else -> Ending.Failed(thrown.message ?: thrown.toString())
        }
    }

    private suspend fun call(job: NativeJob, work: Work.Call): Ending {
        val body = checkNotNull(tools.getValue(work.tool).run)
        job.objection()?.let { return Ending.Failed(it) }
        val result = ToolContext(work.threadId, work.callId, job).body(work.arguments)
        val items = result as? List<*> ?: listOf(result)
        val parts = items.filterIsInstance<ContentPart>()
        if (parts.isNotEmpty() && parts.size == items.size) return Ending.Parts(parts)
        return try {
            Ending.Returned(Json.of(result).toString())
        } catch (notJson: IllegalArgumentException) {
            Ending.Failed("the tool ran, but its result is not JSON: ${notJson.message}")
        }
    }

    /** What comes while one batch crosses makes the next. What came before a failure is still sent. */
    private suspend fun send(job: NativeJob, items: Flow<JsonValue>): Ending = coroutineScope {
        val waiting = Channel<String>(BATCH_SIZE)
        launch {
            waiting.close(runCatching { items.collect { waiting.send(it.toJson().toString()) } }.exceptionOrNull())
        }
        for (first in waiting) {
            job.send(listOf(first) + generateSequence { waiting.tryReceive().getOrNull() }.take(BATCH_SIZE))
        }
        Ending.Done
    }
}
