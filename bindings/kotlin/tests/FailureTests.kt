package tests

import countersign.Assistant
import countersign.Connection
import countersign.CountersignException
import countersign.ErrorCode
import countersign.Failure
import countersign.FailureKind
import countersign.Json
import countersign.Model
import countersign.Outcome
import countersign.OutcomeUnknown
import countersign.Piece
import countersign.Settings
import countersign.Status
import countersign.Tool
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.runBlocking
import java.io.IOException
import java.util.concurrent.CountDownLatch
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.time.Duration.Companion.seconds

val failureTests = listOf(
    Test("what a tool throws goes to the model, and the chat goes on") {
        val endings = listOf(
            IOException("no funds") to Outcome.FAILED,
            StackOverflowError("no funds") to Outcome.FAILED,
            IllegalStateException(OutcomeUnknown("no funds came back")) to Outcome.UNKNOWN,
            CancellationException("no funds in time") to Outcome.UNKNOWN,
        )
        for ((thrown, outcome) in endings) {
            val turn = open(pay { throw thrown }).create().send("Pay")
            assertEquals(Status.Idle to outcome, turn.status to turn.calls.single().outcome)
            assertContains(turn.text, "no funds")
        }
    },
    Test("a result that is not JSON says that the tool ran") {
        assertContains(chat(pay { Any() }).send("Pay").text, "the tool ran, but its result is not JSON")
    },
    Test("a predicate, a question and a preview that throw still give a card") {
        val fail = { _: Json -> error("broken") }
        val tool = Tool("pay", "Pay", Json.parse("{}"), needsApprovalIf = fail, question = fail, preview = fail) {}
        val chat = chat(tool)
        chat.send("Pay")
        val card = chat.snapshot().cards.single()
        assertEquals("Run pay?", "${card.question}")
        assertEquals("What this would do cannot be shown: broken", "${card.preview.single().text}")
    },
    Test("a predicate that calls the assistant, and a question that blocks, still give a card") {
        lateinit var assistant: Assistant
        val end = CountDownLatch(1)
        val hasGrants = { _: Json -> runBlocking { assistant.grants() }.isNotEmpty() }
        val late = { _: Json -> "Late?".also { end.await() } }
        assistant = open(Tool("pay", "Pay", Json.parse("{}"), needsApprovalIf = hasGrants, question = late) {})
        val chat = assistant.create()
        chat.send("Pay")
        assertEquals("Run pay?", "${chat.snapshot().cards.single().question}")
        end.countDown()
    },
    Test("a result keeps the text of its numbers") {
        val numbers = listOf("12345678901234567.89".toBigDecimal(), "123456789012345678901234".toBigInteger())
        val call = chat(pay { numbers }).send("Pay").calls.single()
        assertEquals("[12345678901234567.89,123456789012345678901234]", call.result)
    },
    Test("a flow that starts after the end is refused") {
        val assistant = open()
        val chat = assistant.create()
        assistant.shutDown()
        for (flow in listOf(chat.snapshots, chat.updates, assistant.changes)) {
            assertRefused(ErrorCode.CLOSED) { flow.collect() }
        }
    },
    Test("a negative timeout is refused by name") {
        val tool = Tool("pay", "Pay", Json.parse("{}"), timeout = (-1).seconds) {}
        val refusal = assertFailsWith<CountersignException> { open(tool) }
        assertEquals("the `timeout` of the tool `pay` must not be negative", refusal.message)
    },
    Test("a model that throws fails the turn, keeps its text and runs no call") {
        var ran = false
        var isBroken = true
        val model = Model {
            flow {
                emit(Piece.Text("One moment"))
                if (isBroken) {
                    emit(Piece.Call("pay"))
                    emit(Piece.Arguments(FIVE))
                    throw IOException("out of memory")
                }
            }
        }
        val chat = chat(pay { ran = true }, model = model)
        val turn = chat.send("Pay")
        assertEquals(Status.Failed(Failure(FailureKind.RUN_ERROR, "out of memory")), turn.status)
        assertEquals("One moment", turn.text)
        isBroken = false
        assertEquals(Status.Idle, chat.retry().status)
        assertFalse(ran)
    },
    Test("a connection that throws fails the turn") {
        val chat = Assistant.open(home, Connection { throw IOException("offline") }).closedAtEnd().chat("t")
        val failure = (chat.send("Hello").status as Status.Failed).error
        assertEquals(FailureKind.CONNECTION, failure.code)
        assertContains(failure.message, "offline")
    },
    Test("faulty settings are refused as the assistant opens") {
        assertRefused(ErrorCode.INVALID_TOOL) { open(pay {}, pay {}) }
        assertRefused(ErrorCode.INVALID_OPTIONS) { open(settings = Settings(runLimit = -1)) }
        assertRefused(ErrorCode.INVALID_OPTIONS) { open(settings = Settings(options = mapOf("dri" to Json.Null))) }
        assertRefused(ErrorCode.JOURNAL) { Assistant.open(home.resolve("file").apply { writeText("") }, payer) }
    },
)
