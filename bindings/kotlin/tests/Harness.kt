package tests

import countersign.Assistant
import countersign.Chat
import countersign.CountersignException
import countersign.ErrorCode
import countersign.Json
import countersign.Message
import countersign.Model
import countersign.Piece
import countersign.Settings
import countersign.Tool
import countersign.ToolContext
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import java.io.File
import java.nio.file.Files
import kotlin.system.exitProcess
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.time.Duration.Companion.minutes

class Test(val name: String, val body: suspend Fixture.() -> Unit)

/** A folder, and what was opened in it. */
class Fixture(scope: CoroutineScope) :
    CoroutineScope by scope,
    AutoCloseable {
    val home: File = Files.createTempDirectory("countersign").toFile()
    private val closing = mutableListOf<AutoCloseable>()

    fun <T : AutoCloseable> T.closedAtEnd(): T = also { closing += it }

    suspend fun open(vararg tools: Tool, model: Model = payer, settings: Settings = Settings()): Assistant =
        Assistant.open(home, model, tools.toList(), settings).closedAtEnd()

    suspend fun chat(vararg tools: Tool, model: Model = payer): Chat = open(*tools, model = model).chat("t")

    /** Starts the `main` of a class in another JVM. */
    fun start(main: String, vararg arguments: String): Process {
        val java = File(System.getProperty("java.home"), "bin/java").path
        val properties = listOf("java.class.path", "jna.library.path").map { "-D$it=${System.getProperty(it)}" }
        val command = listOf(java, "-XX:TieredStopAtLevel=1") + properties + main + arguments
        val process = ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start()
        closing += AutoCloseable { process.destroyForcibly().waitFor() }
        return process
    }

    override fun close() {
        closing.forEach(AutoCloseable::close)
        home.deleteRecursively()
    }
}

const val FIVE = """{"n":5}"""

/** Proposes to pay five, and then repeats the result. */
val payer = Model { request ->
    when (val last = request.messages.last()) {
        is Message.Tool -> flowOf(Piece.Text(last.error ?: last.content.toJson().string))
        else -> flowOf(Piece.Call("pay"), Piece.Arguments(FIVE))
    }
}

fun pay(needsApproval: Boolean = false, run: suspend ToolContext.(Json) -> Any?) =
    Tool("pay", "Pay", Json.parse("{}"), needsApproval, run = run)

suspend fun assertRefused(code: ErrorCode, request: suspend () -> Unit) {
    assertEquals(code, assertFailsWith<CountersignException> { request() }.code)
}

/** Runs the tests whose names hold any of the arguments, or all. JUnit is to be had only from Maven. */
fun main(wanted: Array<String>) {
    val all = jsonTests + approvalTests + viewTests + sampleTests + failureTests + cancellationTests + crashTests +
        realModelTests
    val failures = all.filter { test -> wanted.isEmpty() || wanted.any { it in test.name } }.count { test ->
        val result = runCatching { runBlocking { withTimeout(5.minutes) { Fixture(this).use { test.body(it) } } } }
        println("${if (result.isSuccess) "ok    " else "FAILED"} ${test.name}")
        result.onFailure(Throwable::printStackTrace).isFailure
    }
    exitProcess(if (failures == 0) 0 else 1)
}
