package tests

import countersign.Assistant
import countersign.ErrorCode
import countersign.Json
import countersign.Model
import countersign.Outcome
import countersign.Piece
import countersign.Settings
import countersign.Status
import countersign.Tool
import countersign.await
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlin.test.assertEquals
import kotlin.time.Duration.Companion.milliseconds

/** Work that ends only by being cancelled. */
private class Hang {
    val started = CompletableDeferred<Unit>()
    val cancelled = CompletableDeferred<Unit>()

    suspend fun forever(): Nothing = try {
        started.complete(Unit)
        awaitCancellation()
    } finally {
        cancelled.complete(Unit)
    }
}

val cancellationTests = listOf(
    Test("stopping the turn cancels the model's flow") {
        val hang = Hang()
        val model = Model {
            flow {
                emit(Piece.Text("So far"))
                hang.forever()
            }
        }
        val chat = chat(model = model)
        val sent = async { chat.send("Go") }
        chat.snapshots.first { it.turn.text == "So far" }
        hang.started.await()
        assertRefused(ErrorCode.BUSY) { chat.send("More") }
        chat.stop()
        hang.cancelled.await()
        assertEquals(Status.Cancelled to "So far", sent.await().let { it.status to it.text })
    },
    Test("cancelling the coroutine that sent stops the turn, and cancels its tool") {
        val hang = Hang()
        val chat = chat(pay { hang.forever() })
        val sending = launch { chat.send("Pay") }
        hang.started.await()
        sending.cancelAndJoin()
        val turn = chat.snapshot().turn
        assertEquals(Status.Cancelled to Outcome.UNKNOWN, turn.status to turn.calls.single().outcome)
        hang.cancelled.await()
    },
    Test("a timeout cancels the tool") {
        val hang = Hang()
        val tool = Tool("pay", "Pay", Json.parse("{}"), timeout = 500.milliseconds) { hang.forever() }
        val assistant = Assistant.open(home, listOf(tool), Settings(), model = payer, clock = 0)
        val chat = assistant.closedAtEnd().chat("t")
        val sent = async { chat.send("Pay") }
        hang.started.await()
        assistant.native.advanceClock(500u).await()
        hang.cancelled.await()
        assertEquals(Outcome.UNKNOWN, sent.await().calls.single().outcome)
    },
    Test("cancelling a collector leaves the turn alone") {
        val result = CompletableDeferred<String>()
        val chat = chat(pay { result.await() })
        val sent = async { chat.send("Pay") }
        chat.snapshots.first { it.turn.calls.isNotEmpty() }
        launch { chat.snapshots.collect() }.cancelAndJoin()
        result.complete("paid")
        assertEquals("paid", sent.await().text)
    },
    Test("closing the assistant cancels its tool, ends its flows and refuses requests") {
        val hang = Hang()
        val assistant = open(pay { hang.forever() })
        val chat = assistant.chat("t")
        val waiting = listOf(
            launch { chat.snapshots.collect() },
            launch { assertRefused(ErrorCode.CLOSED) { chat.send("Pay") } },
        )
        hang.started.await()
        assistant.close()
        hang.cancelled.await()
        waiting.forEach { it.join() }
        assertRefused(ErrorCode.CLOSED) { assistant.list() }
    },
)
