package countersign

/** A request was refused. A turn that began and then went wrong is no exception: its status is [Status.Failed]. */
public class CountersignException(public val code: ErrorCode, override val message: String) : Exception(message)
