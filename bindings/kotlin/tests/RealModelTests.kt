package tests

import countersign.Assistant
import countersign.Decision
import countersign.Json
import countersign.ModelProgress
import countersign.Settings
import countersign.Source
import countersign.Status
import countersign.Tool
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.runInterruptible
import java.io.File
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertTrue

private val MODEL = System.getenv("COUNTERSIGN_TEST_MODEL") ?: "HuggingFaceTB/SmolLM2-360M-Instruct:Q8_0"
private const val REQUEST = "Add milk to the shopping list"

/** The model's thread owns its weights. */
private fun isModelInMemory() = File("/proc/self/task").listFiles().orEmpty().any {
    runCatching { it.resolve("comm").readText() }.getOrDefault("").startsWith("countersign-mod")
}

private suspend fun Process.answering(input: String): String {
    outputWriter().use { it.write(input) }
    assertEquals(0, runInterruptible(Dispatchers.IO) { waitFor() })
    return inputReader().readText()
}

val realModelTests = listOf(
    Test("a real model's call is approved after the background has freed the model") {
        val added = mutableListOf<String>()
        val schema = """{"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]}"""
        val add = Tool("add_item", "Add an item to the shopping list", Json.parse(schema), needsApproval = true) {
            added += it["item"].string
            "Added"
        }
        val tuning = Json.parse("""{"source": {"server": {"reply_limit": 48, "temperature": 0}}}""")
        val assistant = Assistant.open(home, Source.Local(MODEL), listOf(add), Settings(options = tuning.members))
        val loaded = async(start = CoroutineStart.UNDISPATCHED) {
            assistant.modelProgress.first { it == ModelProgress.Ended }
        }
        assistant.closedAtEnd().loadModel()
        loaded.await()
        val chat = assistant.chat("t")
        val turn = chat.send(REQUEST)
        assertEquals(Status.Waiting, turn.status, "$turn")
        assertEquals(listOf(), added)

        assertEquals(File("/proc/self").exists(), isModelInMemory())
        assistant.enterBackground()
        assertTrue(home.resolve("kv-cache").walk().any(File::isFile))
        while (isModelInMemory()) delay(10)

        chat.submit(turn.interrupts.first().id, Decision.Approve())
        assertEquals(listOf("milk"), added.map(String::lowercase))
        assertTrue(chat.snapshot().turn.usage.sumOf { it.cachedInputTokens ?: 0 } > 0)
    },
    Test("with a real model, the manual's program asks and then adds") {
        val said = start("ManualKt", home.path, MODEL).answering("y\n")
        assertContains(said, "Add milk?", ignoreCase = true)
        assertEquals("milk", home.resolve("list.txt").readLines().first().lowercase())
    },
)
