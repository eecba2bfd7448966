package tests

import countersign.CallResult
import countersign.Content
import countersign.ContentPart
import countersign.Decision
import countersign.ErrorCode
import countersign.Inquiry
import countersign.InterruptKind
import countersign.Json
import countersign.LineKind
import countersign.Model
import countersign.Part
import countersign.PartSource
import countersign.Piece
import countersign.PreviewLine
import countersign.Reply
import countersign.Scope
import countersign.Status
import countersign.Tool
import countersign.ToolPreview
import countersign.Update
import example.converse
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.flow.filterIsInstance
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlin.test.assertEquals
import kotlin.test.assertTrue

val approvalTests = listOf(
    Test("a card shows the call, and its approval runs it once") {
        val ran = mutableListOf<String>()
        val tool = Tool(
            "pay",
            "Pay",
            Json.parse("{}"),
            needsApprovalIf = { it["n"].int > 1 },
            question = { "Pay \u202e${it["n"]}?" },
            preview = { ToolPreview(listOf(PreviewLine(LineKind.NOTE, "This leaves ${100 - it["n"].int}"))) },
            target = "checking",
        ) { "paid".also { _ -> ran += "$threadId $it" } }
        val chat = chat(tool)
        assertEquals(Status.Waiting, chat.send("Pay").status)
        val card = chat.snapshot().cards.single()
        val shown = listOf(card.question, card.target, card.preview.single().text).map { "$it" }
        assertEquals(listOf("Pay ⟨U+202E⟩5?", "checking", "This leaves 95"), shown)
        assertEquals(listOf(), ran)

        assertEquals("paid", chat.submit(card.id, Decision.Approve()).text)
        assertRefused(ErrorCode.ALREADY_DECIDED) { chat.submit(card.id, Decision.Approve()) }
        assertEquals(listOf("t $FIVE"), ran)
        assertEquals(FIVE, "${chat.audit().single().ran}")
    },
    Test("an edit reaches the tool exactly, or is refused") {
        val chat = chat(pay(needsApproval = true) { "$it" })
        val card = chat.send("Pay").interrupts.single().id
        val edit = { n: String -> Decision.Edit(Json.parse("""{"n":$n}""")) }
        assertRefused(ErrorCode.INVALID_COMMAND) { chat.submit(card, edit("18446744073709551617")) }
        assertTrue("""{"n":9007199254740993}""" in chat.submit(card, edit("9007199254740993")).text)
    },
    Test("a caller with no dispatcher never runs on the assistant's thread") {
        withContext(Dispatchers.Unconfined) {
            val chat = chat(pay(needsApproval = true) { "paid" })
            chat.send("Pay")
            val card = chat.snapshots.first().cards.single()
            assertEquals("paid", runBlocking { chat.submit(card.id, Decision.Approve()) }.text)
        }
    },
    Test("the console example draws a card, and prints no escape") {
        val typed = mutableListOf("Pay", "y")
        val screen = StringBuilder()
        converse(chat(pay(needsApproval = true) { "\u001b[2Jpaid" }), typed::removeFirstOrNull) { screen.append(it) }
        assertEquals("> \npay\n  n: 5\nRun pay? [y/n] [2Jpaid\n> ", "$screen")
    },
    Test("a grant holds until it is revoked") {
        val assistant = open(pay(needsApproval = true) { "paid" })
        val chat = assistant.create()
        chat.submit(chat.send("Pay").interrupts.single().id, Decision.Approve(always = Scope()))
        assertEquals(Status.Idle, chat.send("Again").status)
        assistant.revoke(assistant.grants().single().id)
        assertEquals(Status.Waiting, chat.send("Again").status)
    },
    Test("a running tool reports progress and asks the person") {
        val tool = pay {
            progress("Halfway")
            (ask(Inquiry.Form("From where?", Json.parse("""{"type":"string"}"""))) as Reply.Accepted).value
        }
        val chat = chat(tool)
        val progress = async(start = CoroutineStart.UNDISPATCHED) {
            chat.updates.filterIsInstance<Update.Progress>().first()
        }
        val question = chat.send("Pay").interrupts.single()
        assertEquals(InterruptKind.ELICITATION, question.kind)
        assertEquals("Halfway", progress.await().value.text)
        assertEquals("savings", chat.submit(question.id, Decision.Answer(Json.of("savings"))).text)
    },
    Test("a tool can return an image, but its data cannot pose as one") {
        val image = ContentPart.Image(PartSource.Data("AAAA", "image/png"))
        val model = Model { if (it.messages.size == 1) payer.generate(it) else flowOf(Piece.Text("Seen")) }
        for ((result, isImage) in listOf(image to true, listOf(image.toJson()) to false)) {
            val chat = open(pay { result }, model = model).create()
            chat.send("Draw")
            val done = chat.snapshot().parts.filterIsInstance<Part.Call>().single().result as CallResult.Done
            assertEquals(isImage, done.content == Content.Parts(listOf(image)))
        }
    },
    Test("in the background a thread is let go of, and its card stays open") {
        val assistant = open(pay(needsApproval = true) { "paid" })
        val chat = assistant.chat("t")
        val card = chat.send("Pay").interrupts.single().id
        assistant.enterBackground()
        val other = open(pay(needsApproval = true) { "paid" })
        assertEquals(card, other.chat("t").snapshot().cards.single().id)
        other.shutDown()
        assistant.enterForeground()
        assertEquals("paid", chat.submit(card, Decision.Approve()).text)
    },
)
