package tests

import countersign.Assistant
import countersign.Decision
import countersign.Model
import countersign.Piece
import countersign.Source
import countersign.Status
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import java.io.File
import java.lang.management.ManagementFactory
import kotlin.system.exitProcess
import kotlin.time.DurationUnit
import kotlin.time.TimeSource

private const val DELTAS = 100_000
private const val DELTA = "word "
private const val ROUNDS = 7
private const val MOST_RATIO = 5.0
private const val TURNS = 10_000
private const val MOST_BYTES_PER_TURN = 200

/** Its arguments are `deltas` or `memory`, a scratch folder, and the path of Rust's baseline. */
object Bench {
    @JvmStatic
    fun main(arguments: Array<String>): Unit = runBlocking {
        val folder = File(arguments[1])
        val isMet = if (arguments[0] == "deltas") deltas(folder, arguments[2]) else memory(folder)
        exitProcess(if (isMet) 0 else 1)
    }
}

private suspend fun deltas(folder: File, baseline: String): Boolean {
    val rust = { arguments: List<Any> ->
        ProcessBuilder(listOf(baseline) + arguments.map { "$it" }).start().inputReader().readText()
    }
    val recording = folder.resolve("deltas.ndjson")
    rust(listOf("record", recording))
    val model = Model { flow { repeat(DELTAS) { emit(Piece.Text(DELTA)) } } }
    val rounds = List(ROUNDS) { round ->
        listOf(
            rust(listOf("play", recording, folder.resolve("rust-$round"))).trim().toDouble(),
            milliseconds(Assistant.open(folder.resolve("replay-$round"), Source.Replay(recording.path))),
            milliseconds(Assistant.open(folder.resolve("model-$round"), model)),
        )
    }
    println("$DELTAS deltas to a subscriber: the median of $ROUNDS rounds")
    val ratios = listOf("Rust", "Kotlin", "Kotlin, from a model in Kotlin").mapIndexed { at, name ->
        val ratio = median(rounds.map { it[at] / it[0] })
        println("%-32s %8.0f ms %6.2f times Rust's".format(name, median(rounds.map { it[at] }), ratio))
        ratio
    }
    return ratios.max() <= MOST_RATIO
}

private fun median(values: List<Double>) = values.sorted()[values.size / 2]

private suspend fun milliseconds(assistant: Assistant): Double = assistant.use {
    val chat = assistant.create()
    var began: TimeSource.Monotonic.ValueTimeMark? = null
    coroutineScope {
        val last = chat.snapshots.first {
            if (began == null) {
                began = TimeSource.Monotonic.markNow()
                launch { chat.send("Go") }
            }
            it.turn.status != Status.Running && it.turn.text.isNotEmpty()
        }
        check(last.turn.text.length == DELTAS * DELTA.length)
        checkNotNull(began).elapsedNow().toDouble(DurationUnit.MILLISECONDS)
    }
}

/** Each turn opens a thread, subscribes, takes a call through approval, and closes the thread. */
private suspend fun memory(folder: File): Boolean {
    val assistant = Assistant.open(folder.resolve("memory"), payer, listOf(pay(needsApproval = true) { "paid" }))
    suspend fun after(turns: Int): Pair<Long, Long> {
        repeat(turns) {
            val chat = assistant.create()
            chat.send("Pay")
            val card = chat.snapshots.first().cards.single()
            check(chat.submit(card.id, Decision.Approve()).text == "paid")
            chat.close()
        }
        repeat(3) {
            System.gc()
            Thread.sleep(200)
        }
        val resident = File("/proc/self/status").readLines().first { it.startsWith("RssAnon") }.filter(Char::isDigit)
        return ManagementFactory.getMemoryMXBean().heapMemoryUsage.used to resident.toLong() * 1024
    }
    val (before, later) = after(TURNS / 5) to after(TURNS)
    println("Memory before and after $TURNS turns, each in a thread that is opened and closed")
    println("%-32s %8d kB %8d kB".format("Java's heap", before.first / 1000, later.first / 1000))
    println("%-32s %8d kB %8d kB".format("The process", before.second / 1000, later.second / 1000))
    return maxOf(later.first - before.first, later.second - before.second) <= TURNS * MOST_BYTES_PER_TURN
}
