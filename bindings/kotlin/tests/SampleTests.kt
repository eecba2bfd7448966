package tests

import countersign.Decision
import countersign.Json
import countersign.Snapshot
import countersign.Tool
import tests.samples.draw
import tests.samples.shopper
import java.io.ByteArrayOutputStream
import java.io.PrintStream
import kotlin.test.assertContains

private fun drawn(thread: Snapshot): String {
    val (console, printed) = System.out to ByteArrayOutputStream()
    System.setOut(PrintStream(printed))
    try {
        draw(thread)
    } finally {
        System.setOut(console)
    }
    return printed.toString()
}

/** `./build` takes the package `tests.samples` from the manual. */
val sampleTests = listOf(
    Test("the manual's model proposes a call, and its functions draw the card and the reply") {
        val chat = chat(Tool("add_item", "Add", Json.parse("{}"), needsApproval = true) { "Added" }, model = shopper)
        val turn = chat.send("Add milk")
        assertContains(drawn(chat.snapshot()), "item: \"milk\"\nRun add_item?")
        chat.submit(turn.interrupts.first().id, Decision.Approve())
        assertContains(drawn(chat.snapshot()), "add_item is ENDED\nASSISTANT: Done.\n")
    },
)
