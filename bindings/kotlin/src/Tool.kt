package countersign

import countersign.ffi.NativeJob
import kotlin.time.Duration

/**
 * Something that a model may ask to do. It runs freely unless it needs approval.
 *
 * @param schema The JSON Schema of its arguments. A call that does not fit is refused before anyone is asked.
 * @param needsApprovalIf Makes some calls wait for a person. If it throws or takes two seconds, the call waits. The
 *   assistant stands still for it, as for [question], so neither may block or call the assistant.
 * @param question Words the question. The default is "Run NAME?".
 * @param preview Says what a call would do. It runs before any consent, so it must change nothing.
 * @param target What the tool acts on, such as an account. A consent for one target does not hold for another.
 * @param revision All else that decides what the tool does. Consents and grants lapse when it changes.
 * @param timeout How long a call may run before it is cancelled, and its outcome is unknown. The default is a minute.
 * @param readOnly The tool changes nothing, so it bears out no reply that claims a change.
 * @param run Returns a string, a [ContentPart] or a list of them, or what [Json.of] takes. What it throws goes to the
 *   model. Without it, each call is a card that takes its result as [Decision.Answer].
 */
public class Tool(
    public val name: String,
    public val description: String,
    public val schema: Json,
    private val needsApproval: Boolean = false,
    internal val needsApprovalIf: ((arguments: Json) -> Boolean)? = null,
    internal val question: ((arguments: Json) -> String)? = null,
    internal val preview: (suspend (arguments: Json) -> ToolPreview)? = null,
    private val target: String? = null,
    private val revision: String? = null,
    private val timeout: Duration? = null,
    private val readOnly: Boolean = false,
    internal val run: (suspend ToolContext.(arguments: Json) -> Any?)? = null,
) {
    internal fun info(): ToolInfo = ToolInfo(
        name = name,
        description = description,
        schema = schema,
        approval = when {
            needsApproval -> Approval.ALWAYS
            needsApprovalIf != null -> Approval.DEPENDS
            else -> Approval.NEVER
        },
        manual = run == null,
        hasQuestion = question != null,
        hasPreview = preview != null,
        readOnly = readOnly,
        target = target,
        revision = revision,
        timeoutMs = timeout?.inWholeMilliseconds,
    )
}

/** What a running tool knows about its call. Use it only until the tool returns. */
public class ToolContext internal constructor(
    public val threadId: String,
    /** The id that the agent gave the call. Agents reuse ids. */
    public val callId: String,
    private val job: NativeJob,
) {
    /** Says how the call is getting on, as an [Update.Progress]. */
    public fun progress(text: String): Unit = job.progress(text.wellFormed())

    /** Puts a question to the person, as a card. The timeout stands still meanwhile. It ends with the process. */
    public suspend fun ask(inquiry: Inquiry): Reply = job.ask(inquiry.toJson().toString()).await(Reply::fromJson)
}

/**
 * A tool throws this when it may have had its effect and cannot tell, as when a server is lost in mid-call.
 *
 * @param why Completes "The outcome of this call is unknown, because ...".
 */
public class OutcomeUnknown(public val why: String) : Exception(why)
