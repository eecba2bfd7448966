package tests

import countersign.Assistant
import countersign.Connection
import countersign.ErrorCode
import countersign.Json
import countersign.Snapshot
import countersign.Status
import countersign.ThreadsUpdate
import kotlinx.coroutines.async
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.buffer
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.last
import kotlinx.coroutines.flow.produceIn
import kotlinx.coroutines.flow.receiveAsFlow
import kotlin.test.assertEquals
import kotlin.test.assertSame

/** Each changes the snapshot. */
private val EVENTS = """
    {"type":"REASONING_MESSAGE_CHUNK","messageId":"r","delta":"Let me "}
    {"type":"REASONING_MESSAGE_CHUNK","delta":"think"}
    {"type":"TEXT_MESSAGE_CHUNK","messageId":"m","delta":"Hello, "}
    {"type":"TEXT_MESSAGE_CHUNK","delta":"w\u00f6rld \ud83d\ude00"}
    {"type":"STATE_SNAPSHOT","snapshot":{"list":[]}}
    {"type":"STATE_DELTA","delta":[{"op":"add","path":"/list/-","value":1}]}
    {"type":"ACTIVITY_SNAPSHOT","messageId":"a","activityType":"plan","content":{"done":0}}
    {"type":"ACTIVITY_DELTA","messageId":"a","activityType":"plan","patch":[{"op":"add","path":"/done","value":1}]}
    {"type":"STEP_STARTED","stepName":"s"}
    {"type":"STEP_FINISHED","stepName":"s"}
    {"type":"TOOL_CALL_CHUNK","toolCallId":"c","toolCallName":"pay","delta":"{\"n\":"}
    {"type":"TOOL_CALL_CHUNK","delta":"5}"}
""".trimIndent().lines().map(Json::parse)

val viewTests = listOf(
    Test("after each event, a subscriber has the thread's own snapshot, and a slow one catches up") {
        val events = Channel<Json>()
        val connection = Connection { input ->
            val mark = { type: String -> Json.of("type" to type, "threadId" to input.threadId, "runId" to input.runId) }
            flow {
                emit(mark("RUN_STARTED"))
                for (event in events) emit(event)
                emit(mark("RUN_FINISHED"))
            }
        }
        val chat = Assistant.open(home, connection, listOf(pay(needsApproval = true) {})).closedAtEnd().chat("t")
        val seen = chat.snapshots.produceIn(this)
        val slow = chat.snapshots.buffer(Channel.RENDEZVOUS).produceIn(this)
        val sent = async { chat.send("Go") }
        var latest: Snapshot = seen.receiveAsFlow().first { it.turn.status == Status.Running && it.parts.size == 1 }
        val first = latest.parts.first()
        for (event in EVENTS) {
            val before = latest
            events.send(event)
            latest = seen.receiveAsFlow().first { it != before }
            val own = chat.snapshot()
            while (latest != own) latest = seen.receive()
        }
        events.close()
        sent.await()
        latest = seen.receiveAsFlow().first { it.turn.status == Status.Waiting }
        assertEquals(chat.snapshot(), latest)
        assertEquals("Hello, wörld \ud83d\ude00", latest.turn.text)
        assertSame(first, latest.parts.first())

        chat.close()
        for (later in seen) assertEquals(latest, later)
        assertEquals(latest, slow.receiveAsFlow().last())
    },
    Test("threads are listed, searched, followed and deleted") {
        val assistant = open(pay { "paid" })
        val changes = assistant.changes.produceIn(this)
        assertEquals(ThreadsUpdate.List(listOf()), changes.receive())
        val chat = assistant.create()
        chat.send("Pay the rent")
        chat.rename("Bills")
        assertEquals(listOf("Bills"), assistant.search("RENT").map { it.title })
        changes.receiveAsFlow().first { it is ThreadsUpdate.Changed && it.value.title == "Bills" }
        assistant.delete(chat.id)
        changes.receiveAsFlow().first { it == ThreadsUpdate.Deleted(chat.id) }
        assertEquals(listOf(), assistant.list())
        assertRefused(ErrorCode.UNKNOWN_THREAD) { chat.snapshots.first() }
    },
)
