package countersign

import countersign.ffi.NativeAssistant
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.Flow
import java.io.File

/**
 * A model or an agent, its tools, and the threads in one folder. Open it once. Any of its functions can be called from
 * any thread, and throws a [CountersignException] if it is refused.
 */
public class Assistant private constructor(internal val native: NativeAssistant) : AutoCloseable {
    /** The list of threads and then each change to it, for a sidebar. */
    public val changes: Flow<ThreadsUpdate> = items(native::changes, ThreadsUpdate::fromJson)

    /** How the download and loading of a [Source.Local] model are getting on. */
    public val modelProgress: Flow<ModelProgress> = items(native::modelProgress, ModelProgress::fromJson)

    /** Opens the thread with this id, and makes it if there is none. That starts no run and no tool. */
    public suspend fun chat(id: String): Chat {
        if (id != id.wellFormed()) throw CountersignException(ErrorCode.INVALID_INPUT, "a thread's id must be Unicode")
        native.openThread(id).await()
        return Chat(id, this)
    }

    /** Makes a thread with a new id. */
    public suspend fun create(): Chat = Chat((execute(ThreadsCommand.Create) as Answer.Created).value, this)

    /** Every thread, with its open cards, the last used first. */
    public suspend fun list(): List<ThreadInfo> = (execute(ThreadsCommand.List) as Answer.Threads).value

    /** The threads with [text] in their title or in what was said. */
    public suspend fun search(text: String): List<ThreadInfo> =
        (execute(ThreadsCommand.Search(text)) as Answer.Threads).value

    /** Erases a thread, with its audit and its grants. */
    public suspend fun delete(thread: String) {
        execute(ThreadsCommand.Delete(thread))
    }

    /** The grants, oldest first. */
    public suspend fun grants(): List<GrantInfo> = (execute(ThreadsCommand.Grants) as Answer.Grants).value

    /** Ends the grant with this id. */
    public suspend fun revoke(grant: String) {
        execute(ThreadsCommand.Revoke(grant))
    }

    /** Carries out any command. */
    public suspend fun execute(command: ThreadsCommand): Answer {
        currentCoroutineContext().ensureActive()
        return native.execute(command.toJson().toString()).await(Answer::fromJson)
    }

    /** Downloads and loads a [Source.Local] model now, and not when a run first needs it. */
    public suspend fun loadModel(): Unit = native.loadModel().await()

    /**
     * Waits until no run or tool is at work, saves what a [Source.Local] model has read, and frees its memory. Open
     * cards stay open, and flows stay subscribed. To end a turn sooner, [stop][Chat.stop] it first. It does not wait for
     * a body that blocks on after a stop or a timeout.
     */
    public suspend fun enterBackground(): Unit = native.enterBackground().await()

    /** Takes the open threads up again, so that their cards expire on time. Any command does so for its own thread. */
    public suspend fun enterForeground(): Unit = native.enterForeground().await()

    /**
     * Waits until no run or tool is at work, and then closes. A running tool's [question][ToolContext.ask] is dismissed.
     * It does not wait for a body that blocks on after a stop or a timeout.
     */
    public suspend fun shutDown(): Unit = native.shutDown().await()

    /** Ends at once, as if the process had been killed. Flows end, and later requests throw [ErrorCode.CLOSED]. */
    override fun close(): Unit = native.abort().close()

    public companion object {
        /** Opens an assistant whose threads are kept in the folder [home], with a model or an agent that is built in. */
        public suspend fun open(
            home: File,
            source: Source,
            tools: List<Tool> = emptyList(),
            settings: Settings = Settings(),
        ): Assistant = open(home, tools, settings, source = source)

        /** Opens an assistant with the application's own model. */
        public suspend fun open(
            home: File,
            model: Model,
            tools: List<Tool> = emptyList(),
            settings: Settings = Settings(),
        ): Assistant = open(home, tools, settings, model = model)

        /** Opens an assistant with the application's own connection to an agent. */
        public suspend fun open(
            home: File,
            connection: Connection,
            tools: List<Tool> = emptyList(),
            settings: Settings = Settings(),
        ): Assistant = open(home, tools, settings, connection = connection)

        internal suspend fun open(
            home: File,
            tools: List<Tool>,
            settings: Settings,
            source: Source? = null,
            model: Model? = null,
            connection: Connection? = null,
            clock: Long? = null,
        ): Assistant {
            val setup = Setup(
                home = home.absolutePath,
                tools = tools.map(Tool::info),
                settings = settings,
                source = source,
                model = model?.let {
                    ModelInfo(it.onDevice, name = it.name, identity = it.identity, promptLimit = it.promptLimit)
                },
                connection = connection?.let { ConnectionInfo(identity = it.identity, model = it.model) },
                clock = clock,
            )
            val callbacks = Callbacks(tools, model, connection)
            val assistant = Assistant(translatingErrors { NativeAssistant(setup.toJson().toString(), callbacks) })
            runCatching { assistant.native.opened().await() }.onFailure { assistant.close() }.getOrThrow()
            return assistant
        }
    }
}
