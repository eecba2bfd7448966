package countersign

import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.filterNotNull
import kotlinx.coroutines.flow.runningFold

/**
 * One thread of an [Assistant].
 *
 * A function that gives a [Turn] returns once the thread is no longer running. Cancelling one that has set the turn
 * going, such as [send] or [submit], stops the turn. To let a turn outlive a screen, call it in a wider scope.
 */
public class Chat internal constructor(public val id: String, private val assistant: Assistant) {
    /** The thread as it is now, and again after each change. A slow collector gets fewer. It ends at [close]. */
    public val snapshots: Flow<Snapshot> = batches({ assistant.native.subscribe(id) }, Edit::fromJson)
        .runningFold(null as Snapshot?) { snapshot, edits -> edits.fold(snapshot) { it, edit -> it.edited(edit) } }
        .filterNotNull()

    /** What happens from now on: events, notices, a tool's progress. To draw the thread, use [snapshots]. */
    public val updates: Flow<Update> = items({ assistant.native.updates(id) }, Update::fromJson)

    /** The thread as it is now. */
    public suspend fun snapshot(): Snapshot = assistant.native.snapshot(id).await(Snapshot::fromJson)

    /** Sends the person's message. Any open card is declined first. */
    public suspend fun send(text: String): Turn = execute(Command.Send(Content.Text(text)))

    /** Sends a message as soon as the thread is free, and returns at once. */
    public suspend fun enqueue(text: String): Turn = execute(Command.Enqueue(Content.Text(text)))

    /** Decides the card with this id, and carries the turn on. */
    public suspend fun submit(card: String, decision: Decision): Turn = execute(Command.Submit(card, decision))

    /** Ends the turn. Open cards are declined, and a running tool is cancelled. */
    public suspend fun stop(): Turn = execute(Command.Stop)

    /** Carries on a turn that failed or was stopped. No call runs twice. */
    public suspend fun retry(): Turn = execute(Command.Retry)

    /** Retries if there is anything to retry, or else sends what is queued. */
    public suspend fun resume(): Turn = execute(Command.Resume)

    /** Answers the latest message again, on a new branch. */
    public suspend fun regenerate(): Turn = execute(Command.Regenerate())

    /** Carries out any command. */
    public suspend fun execute(command: Command): Turn =
        (assistant.execute(ThreadsCommand.Thread(id, command)) as? Answer.Turn)?.value ?: snapshot().turn

    /** Gives the thread a title. */
    public suspend fun rename(title: String) {
        assistant.execute(ThreadsCommand.Thread(id, Command.Rename(title)))
    }

    /** The life of each call: what was shown, who decided, and what ran. */
    public suspend fun audit(): List<AuditEntry> = (assistant.execute(ThreadsCommand.Audit(id)) as Answer.Audit).value

    /**
     * Frees the thread's memory, once no run or tool is at work. A running tool's question is dismissed. Other cards
     * stay open, and any request opens the thread again.
     */
    public suspend fun close() {
        assistant.execute(ThreadsCommand.Close(id))
    }
}
