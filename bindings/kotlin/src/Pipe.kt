// The native library's requests and streams, as suspend functions and flows.
//
// Each wait is on `Dispatchers.Default`. A caller with no dispatcher would otherwise go on inside the library's own
// callback, on the assistant's thread, and deadlock there.

package countersign

import countersign.ffi.NativeException
import countersign.ffi.NativeFeed
import countersign.ffi.NativePending
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.transform
import kotlinx.coroutines.withContext

internal inline fun <T> translatingErrors(call: () -> T): T = try {
    call()
} catch (refusal: NativeException.Refused) {
    throw CountersignException(ErrorCode.entries.find { it.id == refusal.code } ?: ErrorCode.OTHER, refusal.text)
}

/** If the caller is cancelled, this returns once the request has been, so that a turn has stopped by then. */
internal suspend fun <T> NativePending.await(read: (Json) -> T): T = use {
    try {
        withContext(Dispatchers.Default) { read(Json.parse(translatingErrors { answer() })) }
    } catch (cancellation: CancellationException) {
        cancel()
        withContext(NonCancellable + Dispatchers.Default) { runCatching { answer() } }
        throw cancellation
    }
}

internal suspend fun NativePending.await(): Unit = await {}

/** Each collector gets a feed of its own, and nothing is read before it asks. */
internal fun <T> batches(open: () -> NativeFeed, read: (Json) -> T): Flow<List<T>> = flow {
    open().use { feed ->
        while (true) {
            val batch = withContext(Dispatchers.Default) {
                translatingErrors { feed.next() }?.let { Json.parse(it).items.map(read) }
            }
            emit(batch ?: break)
        }
    }
}

internal fun <T> items(open: () -> NativeFeed, read: (Json) -> T): Flow<T> =
    batches(open, read).transform { batch -> batch.forEach { emit(it) } }
