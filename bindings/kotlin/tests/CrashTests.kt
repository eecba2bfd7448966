package tests

import countersign.Assistant
import countersign.Decision
import countersign.ErrorCode
import countersign.FailureKind
import countersign.Outcome
import countersign.Status
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.runBlocking
import java.io.File
import kotlin.test.assertEquals

private const val KILLED = 128 + 9

private fun payments(home: File) = home.resolve("payments")

private fun recordingPay(home: File, then: suspend () -> Unit = {}) = pay(needsApproval = true) {
    payments(home).appendText("$it\n")
    then()
    "paid"
}

/** Prints its card's id once it is waiting, or once it is inside the tool, and then stays there. */
object Victim {
    @JvmStatic
    fun main(arguments: Array<String>): Unit = runBlocking {
        val home = File(arguments[0])
        var card = ""
        val stay: suspend () -> Unit = {
            println(card)
            awaitCancellation()
        }
        val chat = Assistant.open(home, payer, listOf(recordingPay(home, stay))).chat("t")
        card = chat.send("Pay").interrupts.single().id
        if (arguments[1] == "inside") chat.submit(card, Decision.Approve()) else stay()
    }
}

private fun Fixture.killedWhile(where: String): String {
    val victim = start("tests.Victim", home.path, where)
    val card = victim.inputReader().readLine()
    assertEquals(KILLED, victim.destroyForcibly().waitFor())
    return card
}

val crashTests = listOf(
    Test("after kill -9 while waiting, the same card is open and runs once") {
        val card = killedWhile("waiting")
        val chat = chat(recordingPay(home))
        assertEquals(listOf(card), chat.snapshot().cards.map { it.id })
        assertEquals(false, payments(home).exists())
        assertEquals("paid", chat.submit(card, Decision.Approve()).text)
        assertEquals(listOf(FIVE), payments(home).readLines())
    },
    Test("after kill -9 inside a tool, its outcome is unknown and it does not run again") {
        val card = killedWhile("inside")
        val chat = chat(recordingPay(home))
        val turn = chat.snapshot().turn
        assertEquals(FailureKind.INTERRUPTED, (turn.status as Status.Failed).error.code)
        assertEquals(Outcome.UNKNOWN, turn.calls.single().outcome)
        assertRefused(ErrorCode.ALREADY_DECIDED) { chat.submit(card, Decision.Approve()) }
        assertEquals(Status.Idle, chat.retry().status)
        assertEquals(listOf(FIVE), payments(home).readLines())
    },
)
