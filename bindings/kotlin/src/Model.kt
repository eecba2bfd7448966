package countersign

import kotlinx.coroutines.flow.Flow

/** A language model, such as the platform's own. It needs to know nothing about events, ids or approvals. */
public fun interface Model {
    /** The next reply. If the flow throws, the turn fails and none of its calls runs. Stopping the turn cancels it. */
    public fun generate(request: ModelRequest): Flow<Piece>

    /** A short name that a person knows, which is stored with each answer. */
    public val name: String? get() = null

    /** Tells this model from others, if it gives a [Piece.EncryptedValue]. It is stored, so it must hold no secret. */
    public val identity: String? get() = null

    /** The most tokens that a prompt may take. With a limit, the oldest messages are left out. */
    public val promptLimit: Int? get() = null

    /** Whether prompts stay on this device. Otherwise the file tools ask before they read. */
    public val onDevice: Boolean get() = false
}

/** Anything that speaks AG-UI, such as an agent behind the app's own HTTP client. */
public fun interface Connection {
    /** The events of the run that [input] asks for, each an [Event] or its [Json]. Stopping the turn cancels it. */
    public fun connect(input: RunAgentInput): Flow<JsonValue>

    /** Give one to an agent that has tools of its own. It is stored, so it must hold no secret. */
    public val identity: String? get() = null

    /** The name of the model that answers, which is stored with each answer. */
    public val model: String? get() = null
}
